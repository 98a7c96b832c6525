/** Pairs replies with what the client sent, and works out what happened to ids. */
@NullMarked
package dev.mcpconformance.internal.ledger;

import org.jspecify.annotations.NullMarked;
