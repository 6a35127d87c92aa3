package dev.rollstream.sim.asg;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An element of a reply. */
record Xml(String markup) {
    static Xml of(String name, Xml... children) {
        return of(name, Stream.of(children));
    }

    static Xml of(String name, Stream<Xml> children) {
        return new Xml("<" + name + ">" + children.map(Xml::markup).collect(Collectors.joining()) + "</" + name + ">");
    }

    static Xml text(String name, Object value) {
        return of(
                name,
                new Xml(value.toString()
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")));
    }
}
