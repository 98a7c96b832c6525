package dev.mcpconformance.acceptance;

import dev.mcpconformance.fixtures.reference.ReferenceServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The {@code target/weather.jar} of the docs' examples: the reference server, with the arguments that a test chooses. */
public final class WeatherJar {
    private static final Path ARGUMENTS = Path.of("target/weather.arguments");

    private WeatherJar() {}

    public static void main(String[] args) throws IOException {
        ReferenceServer.main(Stream.concat(Files.readAllLines(ARGUMENTS).stream(), Stream.of(args))
                .toArray(String[]::new));
    }

    static void write(Path project, String... arguments) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, WeatherJar.class.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Checkout.ROOT.resolve("acceptance/target/test-classes").toUri() + " " + Checkout.JAR.toUri());
        Files.createDirectories(project.resolve("target"));
        new JarOutputStream(Files.newOutputStream(project.resolve("target/weather.jar")), manifest).close();
        Files.write(project.resolve(ARGUMENTS), List.of(arguments));
    }
}
