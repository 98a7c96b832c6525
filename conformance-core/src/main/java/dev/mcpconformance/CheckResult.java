package dev.mcpconformance;

import dev.mcpconformance.internal.report.ResultText;
import dev.mcpconformance.internal.result.Result;
import dev.mcpconformance.internal.spec.Requirement;
import java.util.List;
import java.util.Optional;

/** The verdict of one check in one revision. */
public final class CheckResult {
    private final Result result;

    CheckResult(Result result) {
        this.result = result;
    }

    /** The check's id, such as {@code id.string-of-digits}. */
    public String check() {
        return result.check().id();
    }

    /** The revision's date, such as {@code 2025-11-25}. */
    public String revision() {
        return result.revision().date();
    }

    /** The transport's name, such as {@code stdio}. */
    public String transport() {
        return result.transport();
    }

    /** What the check found. */
    public Verdict verdict() {
        return result.verdict();
    }

    /** Whether it is a warning that no correct client in use suffers from. */
    public boolean isAdvice() {
        return result.isAdvice();
    }

    /** The tool, prompt or resource, if the result is about one. */
    public Optional<String> subject() {
        return Optional.ofNullable(result.subject());
    }

    /** The keys of the requirements that were verified or broken. */
    public List<String> requirements() {
        return result.requirements().stream().map(Requirement::key).toList();
    }

    /** A problem in full, the reason for a skip, or a note on a pass. The wording may change between versions. */
    public String message() {
        return ResultText.message(result);
    }

    @Override
    public String toString() {
        return ResultText.of(result);
    }
}
