/**
 * The command line's jar as one module, which jlink puts inside the runtime. An archive of classes that came from a jar
 * is void once the jar moves or its time changes. One whose classes all came from the runtime survives both.
 */
open module dev.mcpconformance.cli {
    requires java.desktop;
    requires java.logging;
    requires java.management;
    requires java.net.http;
    requires java.sql;
    requires java.xml;
    requires jdk.httpserver;
    requires jdk.net;
    requires jdk.unsupported;

    // `demo` starts the reference server by its class name, and Java then resolves only modules that export something.
    exports dev.mcpconformance.fixtures.reference;

    // A module cannot look a service up unless it says so here, even if nothing provides it.
    uses io.opentelemetry.context.ContextStorageProvider;
    uses io.opentelemetry.sdk.common.export.Compressor;
    uses io.opentelemetry.sdk.common.export.HttpSenderProvider;
    uses java.nio.file.spi.FileSystemProvider;
    uses org.junit.platform.commons.support.scanning.ClasspathScanner;
    uses org.junit.platform.engine.TestEngine;

    // Java does not read a module's META-INF/services.
    provides io.opentelemetry.sdk.common.export.HttpSenderProvider with
            io.opentelemetry.exporter.sender.jdk.internal.JdkHttpSenderProvider;
    provides org.junit.platform.engine.TestEngine with
            org.junit.jupiter.engine.JupiterTestEngine;
}
