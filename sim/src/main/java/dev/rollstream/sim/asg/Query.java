package dev.rollstream.sim.asg;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A request in AWS's query protocol: a form whose lists are numbered from 1. */
public record Query(Map<String, String> parameters) {
    private static final String EC2_VERSION = "2016-11-15";

    public static Query parse(String form) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : form.split("&", -1)) {
            String[] sides = pair.split("=", 2);
            parameters.put(sides[0], sides.length == 1 ? "" : URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
        }
        return new Query(parameters);
    }

    boolean isForEc2() {
        return get("Version").equals(EC2_VERSION);
    }

    /** As an IAM policy names it. */
    String action() {
        return (isForEc2() ? "ec2:" : "autoscaling:") + get("Action");
    }

    /** Empty when it is missing. */
    String get(String name) {
        return parameters.getOrDefault(name, "");
    }

    List<String> list(String name) {
        return IntStream.iterate(1, number -> parameters.containsKey(name + "." + number), number -> number + 1)
                .mapToObj(number -> get(name + "." + number))
                .toList();
    }
}
