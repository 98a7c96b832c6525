package dev.mcpconformance.acceptance;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** The cases in a build tool's JUnit XML. */
record TestReport(List<Element> cases) {
    static TestReport read(Path file) throws Exception {
        NodeList cases = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getElementsByTagName("testcase");
        return new TestReport(IntStream.range(0, cases.getLength())
                .mapToObj(index -> (Element) cases.item(index))
                .toList());
    }

    List<String> names() {
        return cases.stream().map(TestReport::name).toList();
    }

    List<String> failed() {
        return namesWith("failure");
    }

    /** The cases that have this child, such as {@code skipped}. */
    List<String> namesWith(String child) {
        return cases.stream()
                .filter(test -> test.getElementsByTagName(child).getLength() > 0)
                .map(TestReport::name)
                .toList();
    }

    private static String name(Element test) {
        return test.getAttribute("name");
    }
}
