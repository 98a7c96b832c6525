package dev.mcpconformance.internal.checks;

/** What a check needs of its connection. The scheduler packs the checks by it, and runs them in this order. */
public enum Need {
    /** A connection that was opened in a way of its own. */
    OPENING,
    /** Time after it, in which a late reply to a notification can come. */
    TIME_TO_LISTEN,
    NOTHING,
    /** To run once on each route that a reply can take. */
    EACH_ROUTE,
    /** To come well after the lists were fetched, so that the wait for what a listing draws has passed by itself. */
    TIME_AFTER_LISTING,
    /** To come after the other checks of its connection, since its calls may change what theirs would get. */
    CHANGE_OF_STATE,
    /** A connection other than that of the survey. */
    ANOTHER_CONNECTION,
    /** To come after all valid input, since what it sends may upset a correct server. */
    ODD_INPUT,
    /** To open again, which spoils the connection for anything else. */
    REOPENING,
    /** A server that is not at work on anything, which it then ends. */
    IDLE_SERVER,
    /** To be the last on its connection, which it leaves busy or ended. */
    LAST_TURN
}
