package dev.mcpconformance.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonMembersTest {
    @ParameterizedTest
    @ValueSource(ints = {3, JsonMembers.MOST_FLAT, 4 * JsonMembers.MOST_FLAT})
    void behavesLikeALinkedHashMap(int names) {
        Random random = new Random(names);
        Map<String, JsonNode> members = new JsonMembers();
        Map<String, JsonNode> model = new LinkedHashMap<>();
        for (int step = 0; step < 2000; step++) {
            String name = "m" + random.nextInt(names);
            JsonNode value = IntNode.valueOf(random.nextInt(names));
            Function<Map<String, JsonNode>, Object> change = switch (random.nextInt(10)) {
                case 0 -> map -> map.remove(name);
                case 1 -> map -> map.values().removeIf(value::equals);
                case 2 ->
                    map -> map.entrySet().stream()
                            .filter(member -> member.getKey().equals(name))
                            .map(member -> member.setValue(value))
                            .toList();
                case 3 -> map -> map.containsKey(name);
                default -> map -> map.put(name, value);
            };

            assertThat(change.apply(members)).isEqualTo(change.apply(model));
            assertThat(List.copyOf(members.keySet())).isEqualTo(List.copyOf(model.keySet()));
            assertThat(members.values().stream().distinct().toList())
                    .isEqualTo(model.values().stream().distinct().toList());
            assertThat(members).isEqualTo(model).hasSameHashCodeAs(model);
        }
    }
}
