/** Puts the entries of a recording through the ledger and the rules, for the audit and for the live view. */
@NullMarked
package dev.mcpconformance.internal.replay;

import org.jspecify.annotations.NullMarked;
