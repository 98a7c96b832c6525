/** Puts what the ledger saw into words, the same for checks and for rules. */
@NullMarked
package dev.mcpconformance.internal.diagnosis;

import org.jspecify.annotations.NullMarked;
