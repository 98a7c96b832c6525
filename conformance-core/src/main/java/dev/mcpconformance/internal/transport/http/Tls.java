package dev.mcpconformance.internal.transport.http;

import dev.mcpconformance.internal.wire.Origin;
import java.io.IOException;
import java.net.Socket;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** TLS with the JVM's trust store. A class of its own, so that a run over plain HTTP loads none of it. */
final class Tls {
    private Tls() {}

    static Socket over(Socket raw, Origin origin) throws IOException {
        SSLSocket socket = (SSLSocket) ((SSLSocketFactory) SSLSocketFactory.getDefault())
                .createSocket(raw, origin.bareHost(), origin.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}
