/** Exports the calls of a recording as OpenTelemetry spans. Nothing else loads the SDK. */
@NullMarked
package dev.mcpconformance.internal.otlp;

import org.jspecify.annotations.NullMarked;
