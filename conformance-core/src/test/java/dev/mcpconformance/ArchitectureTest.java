package dev.mcpconformance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.constructors;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The arrows of docs/architecture.md. */
class ArchitectureTest {
    private static final String INTERNAL = "dev.mcpconformance.internal.";
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/fixtures/"))
            .importPackages("dev.mcpconformance");

    private static final Map<String, String> MAY_USE = Map.ofEntries(
            entry("spec", ""),
            entry("result", "spec wire"),
            entry("wire", ""),
            entry("shape", "spec wire"),
            entry("schema", "wire"),
            entry("recording", "spec wire"),
            entry("threads", ""),
            entry("oauth", "spec threads wire"),
            entry("transport", "oauth recording spec threads wire"),
            entry("ledger", "spec wire"),
            entry("diagnosis", "spec result wire ledger"),
            entry("rules", "shape schema spec result wire ledger diagnosis"),
            entry("calls", "wire"),
            entry("inputs", "calls spec wire ledger diagnosis"),
            entry("client", "oauth recording spec result wire transport ledger diagnosis rules inputs"),
            entry("survey", "calls spec result wire transport ledger diagnosis inputs client"),
            entry(
                    "checks",
                    "calls oauth schema shape spec result wire transport ledger diagnosis inputs client survey"),
            entry("report", "spec result"),
            entry(
                    "run",
                    "calls recording spec result wire transport ledger diagnosis rules inputs client checks report"),
            entry(
                    "engine",
                    "calls recording spec result wire transport ledger diagnosis rules inputs client survey checks report run oauth threads"),
            entry("api", "run"));

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        for (JavaClass type : CORE) {
            if (type.getPackageName().startsWith(INTERNAL)) {
                String own = layerOf(type);
                assertThat(MAY_USE).containsKey(own);
                assertThat(type.getDirectDependenciesFromSelf())
                        .filteredOn(dependency ->
                                dependency.getTargetClass().getPackageName().startsWith(INTERNAL))
                        .allMatch(dependency -> List.of((own + " " + MAY_USE.get(own)).split(" "))
                                .contains(layerOf(dependency.getTargetClass())));
            }
        }
    }

    private static String layerOf(JavaClass type) {
        return type.getPackageName().substring(INTERNAL.length()).split("\\.", 2)[0];
    }

    @Test
    void coreKnowsNeitherJunitNorTheFixtures() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.junit..", "org.opentest4j..", "dev.mcpconformance.fixtures..")
                .check(CORE);
    }

    @Test
    void onlyOnePackageKnowsTheOauthLibrary() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "oauth")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.nimbusds..")
                .check(CORE);
    }

    @Test
    void publishedValuesCanGrow() {
        classes()
                .that()
                .resideInAPackage("dev.mcpconformance")
                .and()
                .areNotInterfaces()
                .and()
                .arePublic()
                .should()
                .haveModifier(JavaModifier.FINAL)
                .check(CORE);
        constructors()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage("dev.mcpconformance")
                .should()
                .notBePublic()
                .check(CORE);
    }
}
