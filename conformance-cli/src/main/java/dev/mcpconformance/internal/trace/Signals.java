package dev.mcpconformance.internal.trace;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Consumer;

/** Catches and sends POSIX signals, by their names without SIG. */
public final class Signals {
    /** Those that ask a process to end. */
    public static final List<String> ENDING = List.of("TERM", "INT", "HUP");

    /** The JVM keeps QUIT and USR2 for itself. */
    public static final List<String> PASSED_ON = List.of("TERM", "INT", "HUP", "USR1");

    private Signals() {}

    /**
     * Replaces the JVM's own handling, for each of these that the system has. {@code sun.misc.Signal} is the supported
     * way, but javac warns of any direct use, and that warning cannot be suppressed.
     */
    public static void handle(List<String> names, Consumer<String> handler) {
        for (String name : names) {
            try {
                Class<?> signal = Class.forName("sun.misc.Signal");
                Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
                Consumer<Object> action = caught -> handler.accept(name);
                MethodHandle accept = MethodHandles.publicLookup()
                        .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class));
                signal.getMethod("handle", signal, handlerType)
                        .invoke(
                                null,
                                signal.getConstructor(String.class).newInstance(name),
                                MethodHandleProxies.asInterfaceInstance(handlerType, accept.bindTo(action)));
            } catch (ReflectiveOperationException notOnThisSystem) {
                // Windows has only TERM and INT.
            }
        }
    }

    /** Java itself can send only TERM, which also stands in where there is no shell. */
    static void send(String name, ProcessHandle process) {
        try {
            if (name.equals("TERM")) {
                process.destroy();
            } else if (process.isAlive()) {
                new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid()).start();
            }
        } catch (IOException noShell) {
            process.destroy();
        }
    }
}
