package expecto.junit;

import expecto.run.Events;
import expecto.run.Framework;
import expecto.run.Session;
import java.util.function.Predicate;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5 tests. A parameterized or dynamic test counts as one, which fails if any of its cases does. */
public final class JUnit5 implements Framework {
    private final Launcher launcher = LauncherFactory.create();

    @Override
    public boolean run(Class<?> type, String method) {
        Predicate<MethodSource> selected = source -> method == null || source.getMethodName().equals(method);
        if (!launcher.discover(request(type, selected)).containsTests()) {
            return false;
        }
        launcher.execute(request(type, selected.and(source -> Session.wanted(name(source)))), new Listener());
        return true;
    }

    private static LauncherDiscoveryRequest request(Class<?> type, Predicate<MethodSource> selected) {
        PostDiscoveryFilter filter = test -> {
            TestSource source = test.getSource().orElse(null);
            return FilterResult.includedIf(source instanceof MethodSource && selected.test((MethodSource) source));
        };
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(type))
                .filters(filter)
                // Calls are credited to the one test that is running.
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    private static String name(MethodSource source) {
        return source.getClassName() + "::" + source.getMethodName();
    }

    private static final class Listener implements TestExecutionListener {
        private TestIdentifier running;
        private String failure;

        @Override
        public void executionStarted(TestIdentifier test) {
            TestSource source = test.getSource().orElse(null);
            if (running == null && source instanceof MethodSource) {
                running = test;
                failure = null;
                Session.started(name((MethodSource) source));
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
            if (failed) {
                failure = result.getThrowable().map(Events::describe).orElse("it failed");
            }
            TestSource source = test.getSource().orElse(null);
            if (test.equals(running)) {
                running = null;
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    Session.aborted();
                } else {
                    Session.finished(failure);
                }
            } else if (running == null && failed && source instanceof ClassSource) {
                Session.started(((ClassSource) source).getClassName());
                Session.finished(failure);
            }
        }
    }
}
