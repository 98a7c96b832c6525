package dev.mcpconformance.internal.engine;

import dev.mcpconformance.internal.oauth.LoginListener;
import dev.mcpconformance.internal.recording.RecordingWriter;
import dev.mcpconformance.internal.run.secrets.Secrets;
import java.net.URI;
import java.util.Optional;

/** Masks what a login brings in every output, and passes its URL on to the user. */
record LoginWatch(Secrets secrets, Optional<RecordingWriter> recording, Progress progress) implements LoginListener {
    @Override
    public void secret(String value) {
        secrets.addOfLogin(value);
        recording.ifPresent(writer -> writer.omit(value));
    }

    @Override
    public boolean mayShow(String text) {
        return secrets.mask(text).equals(text);
    }

    @Override
    public void visit(URI url) {
        progress.awaitsLogin(url);
    }
}
