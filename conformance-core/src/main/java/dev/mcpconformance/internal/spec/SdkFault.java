package dev.mcpconformance.internal.spec;

import java.util.List;
import java.util.Optional;

/**
 * A fault of an official SDK, which every server on it is likely to have. The table is in {@code sdk-faults.tsv}.
 *
 * @param sdk its name and version
 * @param revision empty if the fault is not confined to one
 * @param sign text that tells this fault from others of the same check
 */
public record SdkFault(String sdk, String check, String transport, Optional<String> revision, String sign) {
    private static final List<SdkFault> ALL = Kit.rows("sdk-faults.tsv")
            .map(cells -> new SdkFault(
                    cells[0], cells[1], cells[2], Optional.of(cells[3]).filter(date -> !date.equals("any")), cells[4]))
            .toList();

    /** The SDKs that show what a check has reported with these words. */
    public static List<String> sdksShowing(
            String check, TransportKind transport, Revision revision, List<String> words) {
        return ALL.stream()
                .filter(fault -> fault.check.equals(check)
                        && fault.transport.equals(transport.toString())
                        && fault.revision.map(revision.date()::equals).orElse(true)
                        && words.stream().anyMatch(text -> text.contains(fault.sign)))
                .map(SdkFault::sdk)
                .toList();
    }
}
