package dev.mcpconformance.internal.inputs;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** URI templates, as RFC 6570 has them. */
public final class UriTemplates {
    private static final Pattern EXPRESSION = Pattern.compile("\\{([+#./;?&]?+)([^{}]*+)}");

    private UriTemplates() {}

    /** Gives every variable this value, which must need no escaping. */
    public static String expand(String template, String value) {
        return EXPRESSION
                .matcher(template)
                .replaceAll(expression -> Matcher.quoteReplacement(expand(expression, value)));
    }

    private static String expand(MatchResult expression, String value) {
        String operator = expression.group(1);
        boolean isNamed = operator.matches("[;?&]");
        String separator = switch (operator) {
            case ".", "/", ";" -> operator;
            case "?", "&" -> "&";
            default -> ",";
        };
        return Stream.of(expression.group(2).split(",", -1))
                .map(variable -> isNamed ? variable.replaceFirst("[*:].*", "") + "=" + value : value)
                .collect(Collectors.joining(separator, operator.equals("+") ? "" : operator, ""));
    }
}
