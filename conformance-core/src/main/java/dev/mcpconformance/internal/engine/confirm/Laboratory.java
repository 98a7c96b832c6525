package dev.mcpconformance.internal.engine.confirm;

import dev.mcpconformance.internal.checks.Check;
import dev.mcpconformance.internal.client.Client;
import dev.mcpconformance.internal.client.Halt;
import dev.mcpconformance.internal.client.Input;
import dev.mcpconformance.internal.client.Opening;
import dev.mcpconformance.internal.client.Session;
import dev.mcpconformance.internal.wire.LimitExceeded;
import dev.mcpconformance.internal.wire.Unreachable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Makes experiments, each on a fresh connection whose traffic does not count. */
public final class Laboratory {

    private final Client client;
    private final Function<Check, List<Suspect>> sweeps;
    private int connectionsLeft;
    private boolean ranOut;

    /** {@code sweeps} runs one check alone, and returns all that it and the rules find. */
    public Laboratory(Client client, Function<Check, List<Suspect>> sweeps, int connections) {
        this.client = client;
        this.sweeps = sweeps;
        this.connectionsLeft = connections;
    }

    /** The same with a budget of its own. */
    Laboratory limitedTo(int connections) {
        return new Laboratory(client, sweeps, connections);
    }

    /** Whether an experiment was left out for the budget. */
    public boolean ranOut() {
        return ranOut;
    }

    boolean wasAnotherClients(Session session) {
        return client.sessions().wasBeside(session);
    }

    Opening plainOpening() {
        return client.sessions().plainOpening();
    }

    Input plainRequest() {
        return Input.of(client.samples().fence());
    }

    /** Empty if the budget is spent, the script may not be repeated, or the server cannot be reached any more. */
    Optional<Trial> play(Script script, Suspect suspect) {
        return play(script, List.of(suspect));
    }

    /** The suspects say what to look and wait for. */
    Optional<Trial> play(Script script, List<Suspect> suspects) {
        return script.isRepeatable() ? guarded(() -> new Player(client, script, suspects).play()) : Optional.empty();
    }

    /** Runs the check again. */
    Optional<List<Suspect>> rerun(Check check) {
        return guarded(() -> sweeps.apply(check));
    }

    private <T> Optional<T> guarded(Supplier<T> experiment) {
        if (connectionsLeft == 0) {
            ranOut = true;
            return Optional.empty();
        }
        connectionsLeft--;
        try {
            return Optional.of(experiment.get());
        } catch (Halt | LimitExceeded | Unreachable | UncheckedIOException e) {
            client.sessions().drop();
            return Optional.empty();
        }
    }
}
