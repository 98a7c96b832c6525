/** Learns what a server offers, and how it answers plain requests. */
@NullMarked
package dev.mcpconformance.internal.survey;

import org.jspecify.annotations.NullMarked;
