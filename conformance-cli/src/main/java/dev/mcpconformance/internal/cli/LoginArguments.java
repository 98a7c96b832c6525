package dev.mcpconformance.internal.cli;

import dev.mcpconformance.internal.oauth.Login;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The flags that say how to get a token. */
final class LoginArguments {
    static final String AUTHORIZATION_SERVER = "--authorization-server";
    static final String CLIENT_ID = "--client-id";
    static final String SCOPE = "--scope";
    private static final String CLIENT_SECRET = "--client-secret";
    private static final String LOGIN = "--login";

    private LoginArguments() {}

    static void addTo(CommandSpec run) {
        run.addOption(RunCommand.option(
                        AUTHORIZATION_SERVER,
                        String.class,
                        "URL",
                        "The one other origin that the kit may contact, to judge its metadata and to log in."))
                .addOption(RunCommand.option(
                        CLIENT_ID, String.class, "ID", "The client to log in as, with --client-secret or --login."))
                .addOption(RunCommand.option(
                        CLIENT_SECRET,
                        String.class,
                        "'$${VAR}'",
                        "Its secret, from this environment variable. Logs in with client credentials."))
                .addOption(RunCommand.option(
                        SCOPE,
                        List.class,
                        "S",
                        "A scope to ask for. Repeatable. Default: those that the server names."))
                .addOption(OptionSpec.builder(LOGIN)
                        .type(boolean.class)
                        .description(
                                "Print a URL at which you log in with a browser. Without --client-id, the kit registers itself.")
                        .build());
    }

    static Login parse(ParseResult given, Map<String, String> environment) {
        Login login = given.matchedOptionValue(LOGIN, false) ? Login.NONE.throughBrowser() : Login.NONE;
        Function<String, Optional<String>> value =
                flag -> Optional.ofNullable(given.<String>matchedOptionValue(flag, null))
                        .map(typed -> FlagVariables.expand(typed, environment, flag));
        login = value.apply(AUTHORIZATION_SERVER).map(login::at).orElse(login);
        login = value.apply(CLIENT_ID).map(login::asClient).orElse(login);
        login = value.apply(CLIENT_SECRET).map(login::withSecret).orElse(login);
        for (String scope : given.<List<String>>matchedOptionValue(SCOPE, List.of())) {
            login = login.withScope(scope);
        }
        return login;
    }
}
