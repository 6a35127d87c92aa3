package dev.rollstream.orchestrator.node;

import dev.rollstream.orchestrator.fleet.Decision;
import dev.rollstream.orchestrator.fleet.Instruction;
import java.util.List;

/** What came of {@link GroupDecider#decide}. */
public record GroupDecision(GroupSummary next, List<Instruction> instructions, Decision.News news, long wakeAt) {}
