# How the tests of each APPS problem are read, and so its signature. Model-written from the statements.
# docs/apps.md describes the notation.
version: 1
problems:
  0: {input: 's:word', output: out_length}
  1: {input: x, output: out_number}
  2: {input: n, output: out_years}
  3: {input: 'n q painters:(l r)[q]', output: out_painted}
  4: {input: x hh mm, output: out_presses}
  5: {input: n pos l r, output: out_seconds}
  6: {input: 't queries:{n x blows:(d h)[n]}[t]', output: 'out_blows[t]'}
  7: {input: n m, output: out_day}
  8: {input: 'tiles:word[3]', output: out_draws}
  9: {input: 'd n m sofas:(x1 y1 x2 y2)[d] cnt_l cnt_r cnt_t cnt_b', output: out_sofa}
  10: {input: n, output: out_min out_max}
  11: {input: n a b p q, output: out_chocolates}
  12: {input: 'n trophies:word', output: out_length}
  13:
    input: n k main_courses[k] prerequisites:(_t courses[_t])[n]
    output: out_m out_order[out_m]=[]
    note: >-
      `prerequisites[i]` lists the courses on which course i + 1 depends, without their count.
      `out_m` is -1 when there is no way.
  14:
    input: n k p[k]
    output: out_permutation[*]
    note: When there is no answer, `out_permutation` is [-1].
  15: {input: a b c, output: 'out_status:word'}
  16: {input: cnt1 cnt2 cnt3 cnt4, output: out_possible}
  17: {input: n k t, output: out_standing}
  18: {input: 's:word', output: 'out_u:word'}
  19: {input: 't cases:{n stats:(p c)[n]}[t]', output: 'out_statuses:upper[t]'}
  20: {input: 'hh ":" mm', output: out_minutes}
  21: {input: 'n a[n]', output: out_distance}
  22: {input: 's:word', output: 'out_status:word'}
  23: {input: a b, output: out_number}
  24: {input: 'grid:word[10]', output: 'out_status:word'}
  25: {input: n k, output: 'out_matrix[n][n]|"-1"'}
  26: {input: 'x:real y:real z:real', output: 'out_expression:word'}
  27: {input: 'n s:word', output: out_operations}
  28:
    input: n files:(name:word is_example)[n]
    output: out_count out_moves:("move" file_1:word file_2:word)[out_count]
  29: {input: 'ticket:word', output: out_replacements}
  30: {input: m x, output: out_traps}
  31: {input: n k, output: out_a out_b}
  32: {input: 'n parts:(t direction:word)[n]', output: 'out_status:word'}
  33: {input: a1 b1 a2 b2 l r, output: out_count}
  34: {input: n a b, output: out_x}
  35: {input: 'n m grid:word[n]', output: 'out_status:word'}
  36: {input: n, output: out_x out_y}
  37: {input: a b c, output: 'out_status:word'}
  38: {input: 'n track_length kefa[n] sasha[n]', output: 'out_status:word'}
  39: {input: 's:word', output: out_length}
  40: {input: 'n ratings:(before after)[n]', output: 'out_status:word'}
  41: {input: 'n a[n]', output: 'out_distances[n]'}
  42: {input: 'n s:word', output: out_count}
  43: {input: 'n vectors:(x y)[n]', output: out_a out_b}
  44: {input: d k a b t, output: out_time}
  45:
    input: n k
    output: out_sequence[*]
    note: When there is no such sequence, `out_sequence` is [-1].
  46: {input: n m, output: out_count}
  47: {input: 'n x a[n]', output: out_beauty}
  48: {input: n m k, output: out_number}
  49: {input: k, output: out_digit}
  50: {input: 'n m r buy_prices[n] sell_prices[m]', output: out_bourles}
  51: {input: 't:word', output: 'out_status:word out_s:word=""'}
  52:
    input: n
    output: out_teams[*]
    note: When no number of teams gives n games, `out_teams` is [-1].
  53: {input: 'n s:word b[n]', output: out_beauty}
  54: {input: w m, output: 'out_status:word'}
  55: {input: n k, output: 'out_status:word out_sequence[k]=[]'}
  56: {input: n t, output: out_full}
  57: {input: 'n vertices:(x y)[n]', output: out_area}
  58: {input: n a b, output: out_bars}
  59: {input: 'n a[n] allowed:word', output: 'out_status:word'}
  60: {input: 'row seat:char', output: out_seconds}
  61: {input: 'n base_x x_digits[n] m base_y y_digits[m]', output: 'out_relation:word'}
  62: {input: 'n a[n]', output: 'out_winner:word'}
  63: {input: 'n k a[n]', output: out_ways}
  64: {input: 'n k s:word', output: 'out_status:upper'}
  65: {input: 'n a[n]', output: out_distance}
  66:
    input: t w b
    output: out_p "/" out_q
    note: The printed fraction is `out_p`/`out_q`.
  67: {input: x y z, output: 'out_result:word'}
  68: {input: 'n operations:word x y', output: out_length}
  69: {input: 't cases:{n x s:word}[t]', output: 'out_counts[t]'}
  70: {input: n k, output: out_w}
  71: {input: n m k x y, output: out_max out_min out_sergei}
  72: {input: 'n kuro:word shiro:word katie:word', output: 'out_winner:word'}
  73: {input: c v0 v1 a l, output: out_days}
  74: {input: n, output: 'out_k out_primes[out_k]'}
  75: {input: 'n m grid:word[n]', output: 'out_status:word out_x=0 out_y=0'}
  76: {input: n m a b, output: out_burles}
  77: {input: 'n a[n]', output: out_sum}
  78: {input: 'n total_duration songs:(t g)[n]', output: out_count}
  79: {input: m, output: out_expected}
  80: {input: l r x y, output: out_count}
  81: {input: a b, output: out_k}
  82: {input: 'n k a[n]', output: out_marks}
  83: {input: 'n a[n]', output: out_d}
  84: {input: n, output: out_count}
  85:
    input: a1 b1 a2 b2
    output: out_m out_a1=0 out_b1=0 out_a2=0 out_b2=0
    note: '`out_m` is -1 when there is no solution.'
  86: {input: x_p y_p x_v y_v, output: 'out_winner:word'}
  87: {input: m d, output: out_columns}
  88: {input: a b, output: out_count}
  89: {input: n, output: out_layers}
  90: {input: 'n k target_sum a[n]', output: out_ways}
  91: {input: 't cases:{n k a[n]}[t]', output: 'out_statuses:upper[t]'}
  92: {input: a b c, output: out_sum}
  93: {input: 'bessie:word[2] elsie:word[2]', output: 'out_status:word'}
  94:
    input: n k:word
    output: out_x
    note: '`k` is the string of its decimal digits.'
  95: {input: 'n a[n]', output: 'out_status:upper'}
  96: {input: n k, output: out_y}
  97:
    input: n m x y v_x v_y
    output: out_x out_y=-1
    note: '`out_x` is -1 when the ball moves indefinitely.'
  98: {input: a1 b1 a2 b2 a3 b3, output: 'out_status:word'}
  99: {input: 'b1 q l m bad[m]', output: 'out_count|"inf"'}
  100:
    input: n m screen:word[n]
    output: out_screen:word[*]
    note: When there is no such frame, `out_screen` is ["-1"].
  101: {input: n a b, output: 'out_status:word out_x=0 out_y=0'}
  102: {input: s, output: 'out_words:word'}
  3689:
    input: n k x:word
    output: out_m out_y:word
    note: '`x` and `out_y` are strings of decimal digits.'
  3690: {input: h m s t1 t2, output: 'out_status:upper'}
  3691: {input: x0 y0 a_x a_y b_x b_y x_s y_s t, output: out_nodes}
  3692: {input: 'n circles:(x y r)[n]', output: out_regions}
  3693: {input: 'upright:(x y)[4] tilted:(x y)[4]', output: 'out_status:upper'}
  3694: {input: 'n a[n]', output: 'out_winner:word'}
  3695: {input: 'n time_limit ready_at[n]', output: out_bowls}
  3696:
    input: n
    output: out_degree_a out_a[out_degree_a+1] out_degree_b out_b[out_degree_b+1]
    note: '`out_a` and `out_b` are the coefficients of the two polynomials, from constant to leading.'
  3697: {input: 'n k m a g[a]', output: 'out_outcomes[n]'}
  3698:
    input: n:word k
    output: out_count
    note: '`n` is the string of its binary digits.'
  3699: {input: 'a_x a_y b_x b_y t_x t_y n bottles:(x y)[n]', output: 'out_distance:real'}
  3700: {input: n k, output: out_ways}
  3701: {input: 'n x y a:word', output: out_cost}
  3702:
    input: n a d
    output: out_b out_e=-1
    note: '`out_b` is -1 when there is no such sequence.'
  3703: {input: n k, output: out_value}
  4000: {input: 'n edges:(a b)[n-1]', output: out_res out_a out_b out_c}
  4001: {input: 'n d[n]', output: out_x out_y}
  4002: {input: 'n m k a[n][m]', output: out_sum}
  4003: {input: 'n a[n]', output: 'out_k out_moves:word'}
  4004: {input: 'n a[n]', output: out_d}
  4005: {input: x1 y1 x2 y2 x3 y3 x4 y4 x5 y5 x6 y6, output: 'out_status:word'}
  4006: {input: n, output: out_count}
  4007: {input: 'n f[n]', output: 'out_nf[n]'}
  4008: {input: 'n k a[n]', output: 'out_status:word out_colors[n]=[]'}
