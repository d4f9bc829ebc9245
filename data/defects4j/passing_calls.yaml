# More passing calls for the methods of reproducible_bugs.json, model-written. None meets a bug: each gives the same
# outcome, up to rounding, in Commons Lang 3.12.0 or Commons Math 3.6.1.
#
# `self` and `args` are Java. Each of `calls` fills in their $1, $2 and so on, with | between the parts.

NumberUtils.createNumber:
  args: $1
  calls: ['"0"', '"-1"', '"123456"', '"2147483647"', '"2147483648"', '"-2147483648"', '"-2147483649"',
    '"9223372036854775807"', '"9223372036854775808"', '"100000000000000000000000"', '"0.25"', '"-12.75"', '"1024.5"',
    '"2.5f"', '"-0.125F"', '"3.25d"', '"1.23456789012D"', '"1e3"', '"2.5E2"', '"1e300"', '"-45L"', '"8589934592l"',
    '"0x1F"', '"-0x20"', '"0xabc"', '"0x0"', 'null', '""', '" "', '"abc"', '" 12"', '"12 "', '"1.2.3"', '"0xZZ"', '"1.5L"']

NumberUtils.isNumber:
  args: $1
  calls: ['"0"', '"12345"', '"-12345"', '"12.5"', '"-.5"', '".5"', '"1e5"', '"1.5E-3"', '"2E+7"', '"123L"', '"-7l"',
    '"1.5f"', '"2D"', '"0x1F"', '"-0xabc"', 'null', '""', '" "', '"abc"', '"--2"', '"1.2.3"', '"1e"', '"1e5L"', '"0x"',
    '"0xG"', '"."', '"-"', '"1 2"']

FastDateFormat.format:
  # The method touches only the rules that were parsed from the pattern, and the bug gives yyy the rules of yy.
  more_fields: [mPattern]
  self: FastDateFormat.getInstance("$1", Locale.US)
  args: new GregorianCalendar($2)
  calls: ['yyyy | 1999, 11, 31', 'yy | 1999, 11, 31', 'yyyy | 2024, 1, 29', 'yy | 2024, 1, 29', 'yy | 2000, 0, 1',
    'yyyyy | 2003, 6, 9', 'yyyy | 1815, 5, 18', 'MM | 2003, 6, 9', 'M | 2003, 6, 9', 'M | 2003, 11, 9',
    'MMM | 2010, 2, 14', 'MMMM | 2010, 8, 14', 'dd | 2010, 2, 4', 'd | 2010, 2, 4', 'D | 2012, 11, 31',
    'HH | 2003, 6, 9, 16, 5, 7', 'hh | 2003, 6, 9, 16, 5, 7', 'mm | 2003, 6, 9, 16, 5, 7', 'ss | 2003, 6, 9, 16, 5, 7',
    'yyyy-MM-dd | 1969, 6, 20', 'dd/MM/yy | 1989, 10, 9', 'HH:mm:ss | 2020, 0, 1, 23, 59, 58', 'EEE | 2021, 4, 5']

DateUtils.isSameLocalTime:
  args: $1, $2
  calls:
    - new GregorianCalendar(2004, 6, 9, 16, 0, 0) | new GregorianCalendar(2004, 6, 9, 16, 0, 0)
    - new GregorianCalendar(1999, 11, 31, 23, 59, 59) | new GregorianCalendar(1999, 11, 31, 23, 59, 59)
    - new GregorianCalendar(2000, 0, 1) | new GregorianCalendar(2000, 0, 1)
    - new GregorianCalendar(2000, 0, 1, 12, 0) | new GregorianCalendar(2000, 0, 1, 12, 0)
    - new GregorianCalendar(2024, 1, 29, 7, 30, 15) | new GregorianCalendar(2024, 1, 29, 7, 30, 15)
    - new GregorianCalendar(1970, 0, 1, 0, 0, 1) | new GregorianCalendar(1970, 0, 1, 0, 0, 1)
    - new GregorianCalendar(1815, 5, 18, 11, 0) | new GregorianCalendar(1815, 5, 18, 11, 0)
    - new GregorianCalendar(2010, 0, 32, 9, 0) | new GregorianCalendar(2010, 1, 1, 9, 0)
    - new GregorianCalendar(2038, 0, 19, 3, 14, 7) | new GregorianCalendar(2038, 0, 19, 3, 14, 7)
    - new GregorianCalendar(2004, 6, 9, 4, 0, 0) | new GregorianCalendar(2004, 6, 9, 4, 0, 1)
    - new GregorianCalendar(2004, 6, 9, 4, 0, 0) | new GregorianCalendar(2004, 6, 9, 4, 1, 0)
    - new GregorianCalendar(2004, 6, 9, 4, 0, 0) | new GregorianCalendar(2004, 6, 10, 4, 0, 0)
    - new GregorianCalendar(2004, 6, 9, 4, 0, 0) | new GregorianCalendar(2004, 7, 9, 4, 0, 0)
    - new GregorianCalendar(2004, 6, 9, 4, 0, 0) | new GregorianCalendar(2004, 6, 9, 17, 0, 0)
    - new GregorianCalendar(2004, 6, 9, 4, 0, 0) | new GregorianCalendar(2004, 6, 9, 16, 30, 0)
    - new GregorianCalendar(2004, 6, 9, 15, 0, 0) | new GregorianCalendar(2004, 6, 9, 16, 0, 0)
    - new GregorianCalendar(1999, 11, 31, 23, 59, 59) | new GregorianCalendar(2000, 0, 1, 0, 0, 0)
    - new GregorianCalendar(2023, 2, 1) | new GregorianCalendar(2024, 1, 29)
    - new GregorianCalendar(1900, 0, 1) | new GregorianCalendar(2000, 0, 1)
    - new GregorianCalendar(2012, 3, 4, 5, 6, 7) | new GregorianCalendar(2012, 4, 3, 5, 6, 7)
    - new GregorianCalendar(2015, 9, 21) | Call.after(new GregorianCalendar(2015, 9, 21), it -> it.set(Calendar.MILLISECOND, 1))
    - null | new GregorianCalendar(2004, 6, 9)
    - new GregorianCalendar(2004, 6, 9) | null

LangFraction.getReducedFraction:
  args: $1
  calls: ['1, 1', '1, 3', '4, 2', '10, 100', '-10, 100', '10, -100', '-10, -100', '7, 13', '21, 14', '0, -3', '5, 1',
    '-5, 5', '1024, 768', '1001, 143', '17, -51', '360, 84', '2147483647, 2147483647', '2147483646, 2', '1, 2147483647',
    '-2147483647, 7', '-2147483648, 3', '2, -2147483648', '3, 0', '0, 0']

HypergeometricDistributionImpl.getNumericalMean:
  self: new HypergeometricDistributionImpl($1)
  calls: ['1, 1, 1', '2, 1, 1', '5, 0, 3', '5, 5, 3', '5, 3, 0', '7, 3, 2', '10, 3, 10', '13, 4, 5', '20, 7, 12',
    '49, 6, 6', '52, 13, 5', '52, 4, 13', '64, 16, 8', '100, 99, 1', '365, 31, 23', '1000, 500, 100', '1000, 1, 999',
    '3000, 55, 200', '10000, 2500, 40', '46340, 46340, 46340', '1000000, 2000, 1000', '43130568, 42976365, 49']

FastMath.pow:
  args: $1
  calls: ['2.0, 0.0', '0.0, 0.0', '0.0, 3.0', '0.0, -1.0', '1.0, 1e10', '2.0, -2.0', '3.0, 4.0', '10.0, 5.0', '9.0, 0.5',
    '2.0, 0.5', '0.5, 3.0', '1.5, 2.5', '7.0, 1.0', '-2.0, 2.0', '-2.0, 5.0', '-3.0, -1.0', '-1.0, 1000001.0',
    '-1.0, 4503599627370495.0', '-1.0, 1e18', '-8.0, 0.5', '2.0, 1023.0', '2.0, 1024.0', 'Double.NaN, 2.0',
    'Double.POSITIVE_INFINITY, -1.0']

FastMath.cosh: &hyperbolic
  args: $1
  calls: ['1e-8', '0.1', '-0.1', '0.25', '0.5', '-1.0', '2.0', '-2.5', '3.0', '5.0', '-10.0', '19.5', '20.5', '-21.0',
    '50.0', '-100.0', '300.0', '700.0', '-709.0', '711.0', '-800.0', 'Double.NaN', 'Double.NEGATIVE_INFINITY']

FastMath.sinh: *hyperbolic

Dfp.multiply:
  self: new DfpField(20).newDfp("$1")
  args: $2
  calls: ['3 | 0', '3 | 1', '0 | 7', '1 | 9999', '-3 | 2', '-1 | 5000', '2 | 5000', '7 | 11', '12 | 12', '100 | 100',
    '9999 | 9999', '10000 | 3', '123456789 | 9', '-98765 | 4321', '0.5 | 2', '0.25 | 3', '1.5 | 4', '-2.75 | 8',
    '0.0001 | 9999', '3.14159 | 100', '1e10 | 42', '1e-8 | 25']

Dfp.toDouble:
  self: new DfpField(20).newDfp("$1")
  calls: ['1', '-1', '2', '3', '7', '10', '100', '9999', '10000', '123456789', '-98765', '0.5', '-0.25', '0.125', '0.1',
    '2.75', '3.14159', '-1234.5', '1e10', '1e-8', '6.02e23', '-1e100']

Fraction.<init>:
  args: $1
  calls: ['0.0, 1e-12, 1000', '1.0, 1e-12, 1000', '-3.0, 1e-12, 1000', '0.25, 1e-12, 1000', '1.5, 1e-12, 1000',
    '-2.125, 1e-12, 1000', '0.1, 1e-9, 100', '0.2, 1e-9, 100', '1.0 / 3, 1e-9, 100', '-2.0 / 3, 1e-9, 100',
    '22.0 / 7, 1e-9, 100', '17.0 / 100, 1e-9, 100', 'Math.PI, 1e-2, 100', 'Math.PI, 1e-6, 100', 'Math.E, 1e-4, 100',
    '-Math.E, 1e-8, 100', 'Math.sqrt(2), 1e-5, 100', '0.6152, 1e-3, 100', '1000000.5, 1e-6, 100', '-12345.75, 1e-6, 100',
    '2000000000.0, 1e-6, 100', '1e10, 1e-12, 1000', 'Math.PI, 1e-12, 2']

OpenMapRealVector.ebeDivide:
  self: new OpenMapRealVector(new double[] {$1})
  args: new ArrayRealVector(new double[] {$2})
  calls: ['1 | 1', '0 | 5', '9 | -3', '1 | 4', '1, 2 | 2, 4', '-6, 4 | 3, -2', '0, 0 | 1, 2', '5, 0 | 2, 7', '0.5, 1.5 | 0.25, 3',
    '100, 10 | 8, 4', '7, 7 | 7, -7', '1, 2, 3 | 1, 2, 3', '0, 8, 0 | 2, 2, 2', '3, 0, -9 | 2, 1, 3', '1, 1, 1 | 2, 4, 8',
    '1e6, 1, 0 | 1e3, 1e3, 1', '2, 4, 6, 8 | 2, 2, 2, 2', '0, 0, 0, 1 | 1, 1, 1, 3', '1, 0, 2, 0, 3 | 5, 4, 3, 2, 1',
    '1, 2 | 0, 1', '-1, 2 | 0, 4', '1, 2 | 1, 2, 3']

ElitisticListPopulation.<init>:
  args: $1
  calls: ['1, 0.0', '1, 1.0', '2, 0.5', '3, 0.34', '5, 0.2', '8, 0.125', '10, 0.0', '10, 0.1', '16, 0.75', '20, 0.05',
    '25, 0.4', '50, 0.9', '64, 0.5', '100, 0.0', '100, 1.0', '100, 0.999', '128, 0.001', '200, 0.203', '500, 0.6',
    '1000, 0.01', '4096, 0.3', '10000, 0.8']

BigFraction.doubleValue: &fractions
  self: new BigFraction(new BigInteger("$1"), new BigInteger("$2"))
  calls: ['0 | 1', '1 | 1', '-1 | 1', '5 | 1', '1 | 3', '2 | 3', '-1 | 3', '1 | -8', '22 | 7', '355 | 113', '10 | 4',
    '1 | 10', '99 | 100', '-1000 | 7', '1 | 1024', '123456789 | 1000', '2147483648 | 3', '1 | 4294967296',
    '9223372036854775807 | 2', '100000000000000000001 | 20000000000000000000', '1 | 1000000000000000000000000000000',
    '-1000000000000000000000000000001 | 3']

BigFraction.floatValue: *fractions

Complex.tanh: &angles
  self: new Complex($1)
  calls: ['0.5, 0', '-0.5, 0', '0, 0.5', '0, -1', '1, 1', '-1, 1', '1, -1', '-1, -1', '3, 4', '4, 3', '0.1, 0.2', '2, 0',
    '0, 2', '-2.5, 0.75', '0.75, -2.5', '1e-5, 1e-5', '5, 5', '10, 3', '3, 10', '-15, 2', '2, -15', 'Double.NaN, 1',
    '1, Double.NaN']

Complex.tan: *angles

Complex.add:
  self: new Complex($1)
  args: $2
  calls: ['0, 0 | new Complex(0, 0)', '1, 0 | new Complex(0, 1)', '1, 2 | new Complex(-1, -2)', '1, 1 | new Complex(1, 1)',
    '-3, 4 | new Complex(3, 4)', '0.5, 0.25 | new Complex(0.25, 0.5)', '0.1, 0.2 | new Complex(0.2, 0.1)',
    '100, -100 | new Complex(0.5, 0.5)', '-7, -8 | new Complex(-9, -10)', '1e10, 1 | new Complex(1, 1e10)',
    '1e-10, 0 | new Complex(1, 0)', '2.5, -1.5 | new Complex(0, 0)', '42, 0 | new Complex(-2, 0)', '0, 9 | new Complex(0, -4)',
    '1e308, 0 | new Complex(1e308, 1)', '3, 4 | new Complex(Double.POSITIVE_INFINITY, 1)',
    'Double.NEGATIVE_INFINITY, 0 | new Complex(1, 1)', '1, Double.POSITIVE_INFINITY | new Complex(2, Double.NEGATIVE_INFINITY)',
    '3, 4 | Complex.NaN', 'Double.NaN, Double.NaN | new Complex(1, 2)', 'Double.NaN, 1 | new Complex(2, Double.NaN)',
    '3, 4 | null']

Variance.evaluate:
  self: new Variance()
  args: new double[] {$1}, new double[] {$2}, $3
  calls: ['1, 3 | 1, 1 | 2.0, 0, 2', '5, 5 | 1, 1 | 5.0, 0, 2', '0, 10 | 2, 2 | 5.0, 0, 2', '1, 5 | 3, 1 | 2.0, 0, 2',
    '-1, 1 | 1, 1 | 0.0, 0, 2', '0.5, 1.5 | 4, 4 | 1.0, 0, 2', '1, 2, 3 | 1, 1, 1 | 2.0, 0, 3', '1, 2, 3 | 1, 2, 1 | 2.0, 0, 3',
    '2, 4, 9 | 1, 1, 1 | 5.0, 0, 3', '-3, 0, 3 | 2, 1, 2 | 0.0, 0, 3', '10, 20, 40 | 2, 1, 1 | 20.0, 0, 3',
    '7, 7, 7 | 1, 2, 3 | 7.0, 0, 3', '2, 4, 6, 8 | 1, 1, 1, 1 | 5.0, 0, 4', '0, 0, 0, 8 | 1, 1, 1, 1 | 2.0, 0, 4',
    '2, 4, 4, 4, 5, 5, 7, 9 | 1, 1, 1, 1, 1, 1, 1, 1 | 5.0, 0, 8', '1, 3, 100 | 1, 1, 0 | 2.0, 0, 2',
    '100, 2, 6 | 0, 2, 2 | 4.0, 1, 2', '9, 1, 2, 3, 9 | 0, 1, 1, 1, 0 | 2.0, 1, 3', '1, 2, 3 | 1, 1, 1 | 3.0, 2, 1',
    '4 | 2 | 4.0, 0, 1', '1, 2, 3 | 1, 1, 1 | 2.0, 1, 0', '1, 2 | 1, 1, 1 | 1.5, 0, 2', '1, 2 | 1, -1 | 1.5, 0, 2']

SummaryStatistics.addValue:
  # Only whether meanImpl is this object tells a Mean that the caller set from the default one.
  more_fields: [mean]
  self: "Call.after(new SummaryStatistics(), it -> { for (double x : new double[] {$1}) it.addValue(x); })"
  args: $2
  calls: [' | 1.0', ' | 0.5', ' | 100.0', ' | -3.0', ' | 0.0', '1 | 1.0', '2 | 4.0', '5 | -5.0', '10 | 0.25', '1, 2 | 3.0',
    '3, 2 | 1.0', '4, 4 | 4.0', '1, 9 | 5.0', '-1, -2 | -6.0', '0.5, 1.5 | 2.5', '1, 2, 3 | 4.0', '8, 4, 2 | 1.0',
    '10, 20, 30 | 1000.0', '1, 1, 2, 3 | 5.0', '2, 4, 4, 4, 5, 5, 7 | 9.0', '1e6 | 1e-6', '1e10, 2e10 | 3e10']

Rotation.<init>:
  args: new Vector3D($1), new Vector3D($2), new Vector3D($3), new Vector3D($4)
  calls: ['1, 0, 0 | 0, 1, 0 | 0, 1, 0 | -1, 0, 0', '1, 0, 0 | 0, 1, 0 | 0, -1, 0 | 1, 0, 0', '1, 0, 0 | 0, 1, 0 | -1, 0, 0 | 0, -1, 0',
    '1, 0, 0 | 0, 1, 0 | 1, 0, 0 | 0, 0, 1', '1, 0, 0 | 0, 1, 0 | 1, 0, 0 | 0, -1, 0', '1, 0, 0 | 0, 1, 0 | 0, 0, 1 | 1, 0, 0',
    '1, 0, 0 | 0, 1, 0 | 0, 0, -1 | 0, 1, 0', '1, 0, 0 | 0, 1, 0 | 0, 1, 0 | 1, 0, 0', '0, 0, 1 | 1, 0, 0 | 0, 0, 1 | 0, 1, 0',
    '0, 1, 0 | 0, 0, 1 | 0, 0, 1 | 0, -1, 0', '2, 0, 0 | 0, 3, 0 | 0, 5, 0 | 0, 0, 7', '1, 0, 0 | 0, 1, 0 | 1, 1, 0 | -1, 1, 0',
    '1, 0, 0 | 0, 1, 0 | 3, 4, 0 | -4, 3, 0', '1, 0, 0 | 0, 1, 0 | 2, 3, 6 | 3, -6, 2', '1, 2, 2 | 2, 1, -2 | 1, 0, 0 | 0, 0, 1',
    '1, 1, 1 | 1, -1, 0 | 0, 0, 1 | 1, 0, 0', '1, 2, 3 | 4, 5, 6 | 3, 1, 2 | 6, 4, 5', '1, 2, 3 | -2, 1, 0 | 2, -1, 4 | 0, 3, 1',
    '1, 0, 0 | 1, 1, 0 | 0, 1, 0 | 0, 0, 1', '0.5, -0.25, 2 | 3, 1, -1 | -1, 2, 0.5 | 1, 1, 1', '0, 3, 4 | 5, 0, 0 | 4, 0, 3 | 0, 1, 0',
    '0, 0, 0 | 0, 1, 0 | 1, 0, 0 | 0, 1, 0', '1, 0, 0 | 0, 1, 0 | 1, 0, 0 | 0, 0, 0']

Vector3D.crossProduct:
  args: new Vector3D($1), new Vector3D($2)
  calls: ['0, 1, 0 | 0, 0, 1', '0, 0, 1 | 1, 0, 0', '0, 1, 0 | 1, 0, 0', '1, 0, 0 | 1, 0, 0', '0, 0, 0 | 1, 2, 3',
    '1, 2, 3 | 4, 5, 6', '4, 5, 6 | 1, 2, 3', '1, 2, 3 | 2, 4, 6', '1, 2, 3 | -1, -2, -3', '-1, 0, 2 | 3, -4, 5',
    '3, -3, 1 | 4, 9, 2', '2, 0, 0 | 0, 0, -5', '1, 1, 1 | 1, -1, 0', '7, 11, 13 | 17, 19, 23', '0.5, 0.25, 2 | 4, -0.5, 1',
    '1.5, -2.5, 0 | 0, 0.5, 8', '100, 200, 300 | 3, 2, 1', '1000, 1, -1000 | 1, 1000, 1', '65536, 1, 0 | 1, 65536, 0',
    '1000000, 999999, 1 | 1000001, 1000000, 1', '-6, -7, -8 | -2, 3, -5', '0.125, 0, 0 | 0, 0.0625, 0']

MultidimensionalCounter.getCounts:
  self: new MultidimensionalCounter($1)
  args: $2
  calls: ['2, 3, 4 | 1', '2, 3, 4 | 2', '2, 3, 4 | 4', '2, 3, 4 | 10', '2, 3, 4 | 12', '2, 3, 4 | 22', '2, 2 | 0', '2, 2 | 1',
    '2, 2 | 2', '2, 2 | 3', '3, 3 | 5', '3, 3 | 8', '5, 2 | 9', '10, 10 | 71', '4, 3, 2 | 17', '4, 3, 2 | 23', '3, 1, 3 | 7',
    '2, 2, 2, 2 | 11', '2, 2, 2, 2 | 15', '6, 5, 3 | 44', '2, 3, 4 | 24', '2, 3, 4 | -1']

MathUtils.equals:
  args: $1
  calls: ['0.0, 0.0', '-1.5, -1.5', '2.0, 2.0', '0.1, 0.1', '1e300, 1e300', '1e-300, 1e-300', '0.5, 1.0 / 2', '123456.789, 123456.789',
    'Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY', 'Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY', '0.0, -0.0',
    '0.0, 1.0', '1.0, -1.0', '2.0, 1.0', '1.0, 1.000001', '1e300, 1e299', '0.0, 1e-300', '100.0, 100.5', 'Double.NaN, 1.0',
    '0.0, Double.NaN', 'Double.NaN, Double.POSITIVE_INFINITY', 'Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY']
