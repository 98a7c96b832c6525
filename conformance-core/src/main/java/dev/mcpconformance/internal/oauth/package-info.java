/** Finds the authorization server, logs in, and issues tokens. Only this package uses the OAuth and JOSE libraries. */
@NullMarked
package dev.mcpconformance.internal.oauth;

import org.jspecify.annotations.NullMarked;
