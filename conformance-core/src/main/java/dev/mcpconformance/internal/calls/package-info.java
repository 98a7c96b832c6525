/** The calls file: its entries, and how it is read. */
@NullMarked
package dev.mcpconformance.internal.calls;

import org.jspecify.annotations.NullMarked;
