package dev.mcpconformance.internal.transport;

/** Follows the nesting of JSON text byte by byte, to find where a value ends without parsing it. */
final class Brackets {
    private int depth;
    private boolean inString;
    private boolean escaped;

    /** Returns the index after the byte that closes the outermost bracket, or -1 if it is still open. */
    int findEnd(byte[] bytes, int from) {
        for (int i = from; i < bytes.length; i++) {
            byte b = bytes[i];
            if (inString) {
                inString = escaped || b != '"';
                escaped = !escaped && b == '\\';
            } else if (b == '"') {
                inString = true;
            } else if (b == '{' || b == '[') {
                depth++;
            } else if ((b == '}' || b == ']') && --depth == 0) {
                return i + 1;
            }
        }
        return -1;
    }

    boolean isInString() {
        return inString;
    }
}
