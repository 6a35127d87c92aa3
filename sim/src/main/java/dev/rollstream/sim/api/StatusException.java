package dev.rollstream.sim.api;

import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A refusal, which the client gets as a Status. */
final class StatusException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int code;
    private final String reason;

    StatusException(int code, String reason, String message) {
        super(message, null, false, false);
        this.code = code;
        this.reason = reason;
    }

    static StatusException badRequest(String message) {
        return new StatusException(400, "BadRequest", message);
    }

    static StatusException notFound(Object what) {
        return new StatusException(404, "NotFound", what + " not found");
    }

    static StatusException conflict(Address address, String why) {
        return new StatusException(409, "Conflict", "Operation cannot be fulfilled on " + address + ": " + why);
    }

    static StatusException invalid(String message) {
        return new StatusException(422, "Invalid", message);
    }

    static ObjectNode success() {
        return status("Success");
    }

    ObjectNode toStatus() {
        return status("Failure")
                .put("message", getMessage())
                .put("reason", reason)
                .put("code", code);
    }

    private static ObjectNode status(String outcome) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", "v1")
                .put("kind", "Status")
                .put("status", outcome);
    }
}
