package expecto.trace;

import expecto.run.Session;
import expecto.run.Settings;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The entry of -javaagent. */
public final class Agent {
    private Agent() {}

    public static void premain(String ignored, Instrumentation jvm) throws IOException, ReflectiveOperationException {
        List<URL> jars = new ArrayList<>();
        for (List<String> row : Settings.rows("instrumenter")) {
            jars.add(Path.of(row.get(0)).toUri().toURL());
        }
        Class<?> instrumenter = new Apart(jars).loadClass("expecto.bytecode.Instrumenter");
        jvm.addTransformer((ClassFileTransformer) instrumenter.getConstructor().newInstance());
        Session.afterEachTest(Recorder::flush);
    }

    /** Keeps our ASM and the project's, if it has one, from seeing each other. */
    private static final class Apart extends URLClassLoader {
        Apart(List<URL> jars) {
            super(jars.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            boolean shared = name.startsWith("expecto.run.");
            return shared ? Agent.class.getClassLoader().loadClass(name) : super.findClass(name);
        }
    }
}
