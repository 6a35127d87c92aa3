package dev.rollstream.actuator.kubernetes;

import static dev.rollstream.actuator.kubernetes.StubApiServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollstream.actuator.fleet.CachedRollout;
import dev.rollstream.actuator.fleet.CachedServer;
import dev.rollstream.actuator.fleet.CachedSet;
import dev.rollstream.actuator.fleet.CachedStatus;
import dev.rollstream.actuator.fleet.ClusterException;
import dev.rollstream.actuator.fleet.Condition;
import dev.rollstream.actuator.fleet.FleetCluster;
import dev.rollstream.actuator.fleet.OverflowOrder;
import dev.rollstream.actuator.fleet.ServerMarks;
import dev.rollstream.actuator.fleet.StableMark;
import dev.rollstream.actuator.fleet.StoredTemplate;
import dev.rollstream.actuator.fleet.WriteResult;
import dev.rollstream.actuator.fleet.WriteResult.Cause;
import dev.rollstream.kubernetes.Notices;
import dev.rollstream.kubernetes.Revisions;
import dev.rollstream.schemas.RolloutKey;
import dev.rollstream.schemas.avro.ClosingReason;
import dev.rollstream.schemas.avro.FleetStatus;
import dev.rollstream.schemas.avro.Notice;
import dev.rollstream.schemas.avro.Phase;
import dev.rollstream.schemas.avro.RevisionStatus;
import dev.rollstream.schemas.avro.RolloutState;
import dev.rollstream.schemas.avro.ServerPhase;
import dev.rollstream.schemas.avro.ServerState;
import dev.rollstream.schemas.avro.SetState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class KubernetesFleetsTest {
    private static final RolloutKey KEY = RolloutKey.fleet("default", "games", "game");
    private static final String ROLLOUT = "/apis/rollstream.dev/v1/namespaces/games/fleetrollouts/game";
    private static final String SETS = "/apis/agones.dev/v1/namespaces/games/gameserversets";
    private static final String SERVER = "/apis/agones.dev/v1/namespaces/games/gameservers/s";
    private static final String TEMPLATES = "/apis/apps/v1/namespaces/games/controllerrevisions";
    private static final String TEMPLATE =
            "{'metadata':{'labels':{'mode':'duel'},'annotations':{'team':'a&b'}},'spec':{}}";
    private static final String REVISION = Revisions.of(json(TEMPLATE));
    private static final String ROLLOUT_JSON =
            "{'metadata':{'name':'game','uid':'r','resourceVersion':'5','generation':1,'finalizers':['other']},'spec':{'template':"
                    + TEMPLATE + ",'allocationOverflow':{'labels':{'old':'yes','rollstream.dev/revision':'x'}}}}";
    private static final String SET_JSON =
            "{'metadata':{'name':'a','uid':'u','resourceVersion':'8','generation':3},'spec':{'replicas':4,'priorities':[]}}";
    private static final String SERVER_JSON =
            "{'metadata':{'name':'s','uid':'v','resourceVersion':'7','finalizers':['agones.dev','studio/backup','agones.dev/controller']}}";
    private static final CachedSet SET = new CachedSet(
            "u", "a", 8, new SetState(3L, REVISION, 4, "", false, false, Map.of(), null), OverflowOrder.USUAL, true);
    private static final List<CachedServer> SERVERS = List.of(new CachedServer(
            "v",
            "s",
            7,
            new ServerState(REVISION, ServerPhase.READY, null, false, false, false, true, Map.of(), false, null, 0L),
            null,
            "",
            true,
            null));

    private StubApiServer api;
    private FleetCluster cluster;
    private CachedRollout rollout;

    @BeforeEach
    void start() throws IOException {
        api = new StubApiServer();
        cluster = new KubernetesFleets(api.client, new SimpleMeterRegistry());
        api.answer("GET " + ROLLOUT, 200, ROLLOUT_JSON);
        api.answer("GET " + SETS + "/a", 200, SET_JSON);
        api.answer("GET " + SERVER, 200, SERVER_JSON);
        rollout = cluster.readRollout(KEY).orElseThrow();
        api.received.clear();
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void aNewSetHasNoOwnerAndIsLabelledDownToThePod() {
        api.answer("POST " + SETS + "?fieldValidation=Strict", 201, SET_JSON);

        assertThat(cluster.createSet(KEY, rollout, "a", REVISION, 4)).isInstanceOf(WriteResult.Done.class);

        String ours = "'rollstream.dev/rollout':'game','rollstream.dev/revision':'" + REVISION + "'";
        JsonNode set = api.last().json();
        assertThat(set.path("metadata"))
                .isEqualTo(json(
                        "{'name':'a','finalizers':['rollstream.dev/cleanup'],'labels':{'mode':'duel','agones.dev/fleet':'game',"
                                + ours
                                + "},'annotations':{'team':'a&b','argocd.argoproj.io/sync-options':'Prune=false,Delete=false',"
                                + "'argocd.argoproj.io/compare-options':'IgnoreExtraneous','rollstream.dev/settings':'"
                                + rollout.state().getSettings() + "'}}"));
        assertThat(set.at("/spec/template/metadata/labels"))
                .isEqualTo(json("{'mode':'duel','rollstream.dev/accepting':'true'," + ours + "}"));
        assertThat(set.at("/spec/template/spec/template/metadata/labels")).isEqualTo(json("{" + ours + "}"));
        assertThat(set.path("spec").propertyNames()).containsExactlyInAnyOrder("scheduling", "replicas", "template");
    }

    @Test
    void anOldRevisionIsOpenedFromItsStoredTemplate() {
        String old = Revisions.of(json("{'spec':{'container':'old'}}"));
        assertThat(cluster.createSet(KEY, rollout, "a", old, 4).endedIn(Cause.REJECTED))
                .isTrue();

        api.answer(
                "GET " + TEMPLATES + "/game-rollstream-" + old,
                200,
                "{'metadata':{'annotations':{'kubernetes.io/change-cause':'then'}},'data':{'spec':{'container':'old'}}}");
        cluster.createSet(KEY, rollout, "a", old, 4);

        assertThat(api.last().json().at("/spec/template/spec/container").stringValue())
                .isEqualTo("old");
        assertThat(api.last()
                        .json()
                        .at("/metadata/annotations/kubernetes.io~1change-cause")
                        .stringValue())
                .isEqualTo("then");
    }

    @Test
    void noSetIsCreatedOnceTheSpecHasMovedOn() {
        api.answer("GET " + ROLLOUT, 200, ROLLOUT_JSON.replace("'generation':1", "'generation':2"));

        assertThat(cluster.createSet(KEY, rollout, "a", REVISION, 4).endedIn(Cause.CONFLICT))
                .isTrue();
        assertThat(api.received).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "400,bad,REJECTED",
        "403,no,REJECTED",
        "422,invalid,REJECTED",
        "500,webhook denied the request,REJECTED",
        "409,exists,NAME_TAKEN",
        "429,slow down,FAILED",
        "500,failed calling webhook,FAILED"
    })
    void aCreationIsSentOnceAndItsAnswerToldApart(int code, String message, Cause cause) {
        api.answer("POST " + SETS + "?fieldValidation=Strict", code, "{'message':'" + message + "'}");

        assertThat(cluster.createSet(KEY, rollout, "a", REVISION, 4).endedIn(cause))
                .isTrue();
        assertThat(api.received)
                .filteredOn(request -> request.line().startsWith("POST"))
                .hasSize(1);
    }

    @Test
    void aTemplateIsStoredAsGoWouldWriteIt() {
        cluster.storeTemplate(KEY, new StoredTemplate(REVISION, 2));

        assertThat(api.last().body())
                .contains(
                        "\"data\":{\"metadata\":{\"annotations\":{\"team\":\"a\\u0026b\"},\"labels\"", "\"revision\":2")
                .doesNotContain("ownerReferences");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            PROMOTED  | ,'rollstream.dev/rejected':null
            SUCCEEDED | ""
            UNDONE    | ,'rollstream.dev/rejected':'Undone'
            """)
    void aStableMarkChangesOnlyAnnotations(StableMark.Change change, String rejection) {
        cluster.markStable(KEY, new StableMark(REVISION, Instant.EPOCH, change));

        assertThat(api.last().json())
                .isEqualTo(json("{'metadata':{'annotations':{'rollstream.dev/stable-at':'1970-01-01T00:00:00Z'"
                        + rejection + "}}}"));
    }

    @Test
    void scalingTestsUidAndGenerationInOneRequest() {
        api.answer("PATCH " + SETS + "/a", 200, SET_JSON);

        cluster.scaleSet(KEY, SET, 9);

        assertThat(api.received).hasSize(1);
        assertThat(api.last().contentType()).isEqualTo("application/json-patch+json");
        assertThat(api.last().json())
                .isEqualTo(
                        json(
                                "[{'op':'test','path':'/metadata/uid','value':'u'},{'op':'test','path':'/metadata/generation','value':3},{'op':'add','path':'/spec/replicas','value':9}]"));
    }

    @Test
    void aFailedTestIsAConflictAndAnyOther422ARejection() {
        api.answer("PATCH " + SETS + "/a", 422, "{'message':'the server rejected our request'}");
        assertThat(cluster.scaleSet(KEY, SET, 9).endedIn(Cause.REJECTED)).isTrue();

        api.answer("GET " + SETS + "/a", 200, SET_JSON.replace("'generation':3", "'generation':4"));
        assertThat(cluster.scaleSet(KEY, SET, 9).endedIn(Cause.CONFLICT)).isTrue();
    }

    @Test
    void configuringRemovesWhatTheSpecNoLongerHas() {
        cluster.configureSet(KEY, rollout, SET);

        assertThat(api.last()
                        .json()
                        .valueStream()
                        .map(step -> step.path("op").stringValue() + " "
                                + step.path("path").stringValue()))
                .containsExactly(
                        "test /metadata/uid",
                        "test /metadata/generation",
                        "add /spec/scheduling",
                        "remove /spec/priorities",
                        "add /metadata/annotations");
    }

    @Test
    void closingOrphansTheServers() {
        cluster.closeSet(KEY, SET);

        assertThat(api.last().line()).isEqualTo("DELETE " + SETS + "/a");
        assertThat(api.last().json())
                .isEqualTo(
                        json(
                                "{'apiVersion':'v1','kind':'DeleteOptions','propagationPolicy':'Orphan','preconditions':{'uid':'u'}}"));
    }

    @Test
    void whatASetStillOwnsIsFoundInPagesOfItsOwnServersMetadata() {
        String page =
                "GET /apis/agones.dev/v1/namespaces/games/gameservers?limit=500&labelSelector=agones.dev%2Fgameserverset%3Da";
        api.answer(page, 200, "{'metadata':{'continue':'more'},'items':[{'metadata':{'name':'orphan'}}]}");
        assertThatThrownBy(() -> cluster.readOwned(KEY, SET)).isInstanceOf(ClusterException.class);
        api.answer(
                page + "&continue=more",
                200,
                "{'items':[{'metadata':{'name':'s','ownerReferences':[{'uid':'u'}]}},{'metadata':{'name':'t','ownerReferences':[{'uid':'namesake'}]}}]}");
        api.received.clear();

        assertThat(cluster.readOwned(KEY, SET)).extracting(CachedServer::name).containsExactly("s");

        assertThat(api.received)
                .extracting(StubApiServer.Received::line)
                .containsExactly(page, page + "&continue=more", "GET " + SERVER);
        assertThat(api.received.get(0).accept()).contains("as=PartialObjectMetadataList");
    }

    @Test
    void setsAndTemplatesAreListedInPages() {
        String query = "?limit=500&labelSelector=rollstream.dev%2Frollout%3Dgame";
        for (String collection : List.of(SETS, TEMPLATES)) {
            api.answer("GET " + collection + query, 200, "{'metadata':{'continue':'more'},'items':[]}");
            api.answer("GET " + collection + query + "&continue=more", 200, "{'items':[" + SET_JSON + "]}");
        }

        assertThat(cluster.readSets(KEY)).hasSize(1);
        assertThat(cluster.readTemplates(KEY)).hasSize(1);
    }

    @Test
    void aSetGivesItsSchedulingAndPrioritiesToTheOverflowMarks() {
        api.answer(
                "PATCH " + SETS + "/a",
                200,
                SET_JSON.replace(
                        "[]", "[{'type':'List','key':'players','order':'Descending'}],'scheduling':'Distributed'"));

        assertThat(cluster.scaleSet(KEY, SET, 4).map(CachedSet::order))
                .isEqualTo(WriteResult.done(
                        new OverflowOrder(false, List.of(new OverflowOrder.Priority("list/players", true)))));
    }

    @Test
    void aRetirementLosesToAnyOtherWrite() {
        api.answer("PATCH " + SERVER, 409, "{}");

        assertThat(cluster.shutDown(KEY, SERVERS).get(0).endedIn(Cause.CONFLICT))
                .isTrue();
        assertThat(api.last().contentType()).isEqualTo("application/merge-patch+json");
        assertThat(api.last().json())
                .isEqualTo(json("{'metadata':{'resourceVersion':'7'},'status':{'state':'Shutdown'}}"));
    }

    @Test
    void aBatchStopsWhenTheApiServerIsInTrouble() {
        api.answer("PATCH " + SERVER, 503, "{}");

        assertThat(cluster.shutDown(KEY, Collections.nCopies(100, SERVERS.get(0))))
                .hasSize(100)
                .allMatch(write -> write.endedIn(Cause.FAILED));
        assertThat(api.received).hasSizeLessThanOrEqualTo(8);
    }

    @Test
    void aNoticeComesAndGoesInTheWriteOfTheLabel() {
        var notice = new Notice(ClosingReason.Rollback, Instant.parse("2026-03-01T12:00:00Z"));
        String patch = "{'metadata':{'resourceVersion':'7','labels':{'open':'no'},'annotations':"
                + "{'rollstream.dev/closing-reason':%s,'rollstream.dev/close-by':%s}}}";

        cluster.mark(KEY, SERVERS, server -> new ServerMarks(Map.of("open", "no"), Notices.annotations(notice)));
        assertThat(api.last().json()).isEqualTo(json(patch.formatted("'Rollback'", "'2026-03-01T12:00:00Z'")));

        cluster.mark(KEY, SERVERS, server -> new ServerMarks(Map.of("open", "no"), Notices.annotations(null)));
        assertThat(api.last().json()).isEqualTo(json(patch.formatted("null", "null")));
    }

    @Test
    void overflowMarksLeaveOurLabelsAlone() {
        cluster.markOverflow(KEY, SERVERS);

        assertThat(api.last().json())
                .isEqualTo(
                        json(
                                "{'metadata':{'resourceVersion':'7','labels':{'old':'yes'},'annotations':{'rollstream.dev/overflow':'true'}}}"));
    }

    @Test
    void finalizerWritesKeepOtherFinalizers() {
        cluster.removeAgonesFinalizers(KEY, SERVERS);
        assertThat(api.last().json())
                .isEqualTo(json("{'metadata':{'resourceVersion':'7','finalizers':['studio/backup']}}"));

        cluster.addFinalizer(KEY, rollout);
        assertThat(api.last().json())
                .isEqualTo(
                        json("{'metadata':{'resourceVersion':'5','finalizers':['other','rollstream.dev/cleanup']}}"));

        api.answer("GET " + ROLLOUT, 200, ROLLOUT_JSON.replace("'other'", "'rollstream.dev/cleanup','other'"));
        cluster.removeFinalizer(KEY, rollout);
        assertThat(api.last().json()).isEqualTo(json("{'metadata':{'resourceVersion':'5','finalizers':['other']}}"));
    }

    @Test
    void aPodIsGoneOnlyOnTheApiServersWord() {
        String pod = "GET /api/v1/namespaces/games/pods/s";
        assertThatThrownBy(() -> cluster.withoutPods(KEY, SERVERS)).isInstanceOf(ClusterException.class);

        api.answer(pod, 200, "{'kind':'Pod'}");
        assertThat(cluster.withoutPods(KEY, SERVERS)).isEmpty();

        api.answer(pod, 404, "{'kind':'Status','reason':'NotFound'}");
        assertThat(cluster.withoutPods(KEY, SERVERS)).isEqualTo(SERVERS);
    }

    @Test
    void aStatusIsReplacedWholeAndReadsBack() {
        Instant at = Instant.parse("2030-01-01T00:00:00Z");
        FleetStatus fleet = new FleetStatus(
                REVISION,
                null,
                "a",
                10,
                5,
                2,
                4,
                10,
                5,
                0,
                5,
                at,
                5,
                10,
                4,
                List.of(new RevisionStatus(REVISION, List.of("game:2"), 0, 5, 0, 5, 0, null, null, false, null)),
                null,
                null,
                0,
                List.of(),
                null,
                null,
                null,
                null,
                null,
                null,
                false);
        RolloutState state = new RolloutState(
                "default",
                "FleetRollout",
                "games",
                "game",
                "r",
                at,
                1L,
                Phase.Complete,
                "done",
                true,
                false,
                fleet,
                null);
        List<Condition> conditions = List.of(new Condition("Ready", true, at));

        api.answer("PATCH " + ROLLOUT, 200, ROLLOUT_JSON.replace("'5'", "'6'"));

        cluster.writeStatus(KEY, rollout, state, conditions);

        JsonNode first = api.received.get(0).json().path("metadata");
        assertThat(first.path("resourceVersion").stringValue()).isEqualTo("5");
        assertThat(first.path("annotations").path("rollstream.dev/checkpoint").stringValue())
                .contains("targetRevision");
        assertThat(api.last().line()).isEqualTo("PATCH " + ROLLOUT + "/status");
        assertThat(api.last().json().get(0))
                .isEqualTo(json("{'op':'add','path':'/metadata/resourceVersion','value':'6'}"));
        JsonNode status = api.last().json().at("/1/value");
        assertThat(status.path("startedAt").stringValue()).isEqualTo("2030-01-01T00:00:00.000Z");
        assertThat(status.path("cluster").stringValue()).isEqualTo(KEY.cluster());
        assertThat(status.path("labelSelector").stringValue()).isEqualTo("rollstream.dev/rollout=game");
        assertThat(status.at("/revisions/0/images/0").stringValue()).isEqualTo("game:2");
        assertThat(status.has("stableRevision")).isFalse();
        assertThat(StatusJson.read(status)).contains(CachedStatus.of(state, conditions));
    }
}
