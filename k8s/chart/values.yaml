# The comment above each value describes it, here and in docs/reference/chart.md.

# The one image that runs every command.
image:
  # No image is published. Build it, push it, and name it here with no tag.
  repository: rollstream
  # Empty means the chart's appVersion, or no tag if there is a digest.
  tag: ""
  # Such as sha256:0f3a..., which pins the image whatever its tag.
  digest: ""
  # As in a container.
  pullPolicy: IfNotPresent
  # The names of the Secrets to pull it with.
  pullSecrets: []

# What every object's name begins with. Empty means the release's name, with "-rollstream" unless it has that word.
fullnameOverride: ""
# More labels for every object and pod. They are in no selector, so an upgrade can change them.
commonLabels: {}

# The cluster's name in Kafka's keys. Clusters that share topics each need their own.
cluster: default
# The namespaces whose rollouts are served. Empty means all. Roles there replace the ClusterRoles, but for the rules
# about nodes.
namespaces: []
# Grants what a NodeRollout needs across the cluster: cordon and delete Nodes, evict pods, retire any GameServer. false
# withholds that.
nodeRollouts: true
# Grants what a FleetRollout's spec.prePull needs in the namespaces that are served: create, list and delete pods. A
# policy keeps that to pods which run nothing, unless admission.enabled is false.
prePull: false
# The Auto Scaling groups that each namespace's NodeRollouts may roll, such as `infra: [game-nodes]`. "*" is all of them,
# which the release's own namespace has unless it is listed here or in nodeSelectors.
nodeGroups: {}
# The node labels that each namespace's NodeRollouts may select by, such as `infra: [pool=game]`. A nodeSelector must have
# one of them in its matchLabels. "*" allows any selector, which the release's own namespace has in the same way.
nodeSelectors: {}
# text, or json for one object a line.
logFormat: json
# The JVM's flags. The rest of the memory limit is for RocksDB, threads and buffers.
javaOptions: -XX:MaxRAMPercentage=55

# Where Kafka is, and how new topics are made. An empty value takes the default of the command's flag.
kafka:
  # HOST:PORT, divided by commas. Required, unless a Secret gives ROLLSTREAM_BOOTSTRAP_SERVERS.
  bootstrapServers: ""
  # Goes before every topic's name.
  topicPrefix: ""
  # The partitions of every topic. Topics that have another count are refused.
  partitions: null
  # For new topics.
  replicationFactor: null
  # How long new topics keep events, commands and results, such as 36h.
  eventRetention: ""
  # How long new topics keep the journal and dead letters, such as 7d.
  journalRetention: ""
  # Client properties that are no secret, such as `security.protocol: SASL_SSL`. With `--set`, write each dot in a name
  # as `\.`.
  properties: {}

# A schema registry that speaks Confluent's API.
schemaRegistry:
  # Required, unless a Secret gives ROLLSTREAM_SCHEMA_REGISTRY_URL.
  url: ""

# How AWS is found, for NodeRollouts.
aws:
  # IRSA sets it by itself.
  region: ""

# The Prometheus servers and webhooks that ingest has credentials for, by name, such as `prometheus: {main: {address:
# https://metrics.example.com, namespaces: [games], headersSecret: metrics-login}}`.
sources:
  # A check names one with `source`.
  prometheus: {}
  # An autoscaler's webhook uses the one whose address is its URL.
  webhooks: {}

# Who is told when a rollout starts, needs a person, or ends.
notifications:
  # By name, such as `on-call: {format: slack, secret: on-call-webhook, namespaces: [games]}`.
  receivers: {}

# The NetworkPolicies that limit who may reach the pods, and what ingest may call.
networkPolicy:
  # false leaves them out.
  enabled: true
  # Who may reach port 8470, with the dashboard and the metrics, as in a NetworkPolicy. Default: the cluster's pods.
  from: [{namespaceSelector: {}}]
  # Rules for what else ingest may reach, such as the node's metadata service where it has no IAM role of its own.
  extraEgress: []

# Every workload starts from these. The same key under ingest, orchestrator, actuator or standalone replaces it for that
# one.
defaults:
  # The pods of each service.
  replicas: 2
  # Secrets whose keys become environment variables, such as ROLLSTREAM_KAFKA_SASL_JAAS_CONFIG. They are read at start,
  # so restart the pods after a change.
  envSecrets: []
  # A Secret whose keys become files in /etc/rollstream, such as a trust store.
  filesSecret: ""
  # More volumes, as in a pod.
  extraVolumes: []
  # Where they go, as in a container.
  extraVolumeMounts: []
  # More variables, as in a container.
  env: []
  # More flags for the command.
  extraArgs: []
  # As in a container. The figures are starting points, not measurements.
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 1Gi}
  # A ServiceAccount that exists in the release's namespace. The chart then makes none, and gives that one the roles.
  # Services that share one have each other's rights, so name one for each.
  serviceAccountName: ""
  # For a ServiceAccount that the chart makes. For IRSA: `eks.amazonaws.com/role-arn`.
  serviceAccountAnnotations: {}
  # More annotations for the pods.
  podAnnotations: {}
  # More labels for the pods.
  podLabels: {}
  # As in a pod. The fields that the restricted Pod Security level asks for are always set. On OpenShift, which chooses
  # the user itself, make it null.
  podSecurityContext: {runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001}
  # As in a pod.
  priorityClassName: ""
  # As in a pod.
  nodeSelector: {}
  # They let the pods run beside Agones' own controllers, where the cluster has nodes for them.
  tolerations:
    - {key: agones.dev/agones-system, operator: Equal, value: "true", effect: NoExecute}
  # It prefers those nodes.
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          preference:
            matchExpressions: [{key: agones.dev/agones-system, operator: Exists}]

# Ingest's own value for any key of defaults.
ingest: {}

# These, and the orchestrator's own value for any key of defaults. Give it `replicas: 0` in a cluster that shares
# another's orchestrator.
orchestrator:
  # Copies of each store that are kept warm on other replicas.
  standbyReplicas: 1
  # In place of defaults.resources.
  resources:
    requests: {cpu: 500m, memory: 1536Mi}
    limits: {memory: 1536Mi}
  # A volume for the stores. Without one, a new pod rebuilds them from Kafka while the other replica works.
  persistence:
    # Choose it at install, since Kubernetes cannot add it later.
    enabled: false
    # Each replica's.
    size: 10Gi
    # Empty means the cluster's default.
    storageClassName: ""

# The actuator's own value for any key of defaults.
actuator: {}

# One pod with an embedded Kafka and registry, for a trial. It takes any key of defaults too.
standalone:
  # Runs it in place of the three services, as values-trial.yaml does.
  enabled: false
  # It follows only Agones' own Fleets and changes nothing in the cluster, and its ServiceAccount can only read.
  readOnly: false
  # In place of defaults.resources.
  resources:
    requests: {cpu: 500m, memory: 2Gi}
    limits: {memory: 2Gi}
  # The volume for its Kafka and registry. The oldest records go early once the topics fill 60% of it.
  persistence:
    # Without it, a new pod starts with an empty Kafka.
    enabled: true
    # It is set at the first install, and Kubernetes refuses an upgrade that changes it. To keep more later, enlarge the
    # claim.
    size: 20Gi
    # Empty means the cluster's default.
    storageClassName: ""

# Users, groups or ServiceAccounts that may pause, resume, promote, abort, undo and close, and read Events and
# GameServers, as in a RoleBinding's subjects.
operators: []

# The policies that enforce nodeGroups and nodeSelectors, keep operators to orders, check the name on an order, keep a replace from
# dropping one, and refuse to delete a GameServerSet with its servers.
admission:
  # false leaves them out.
  enabled: true
  # Refuses `helm uninstall` while a NodeRollout has changes to undo. `helm uninstall --no-hooks` passes over it.
  guardUninstall: true

# The CRDs of FleetRollout and NodeRollout.
crds:
  # They are upgraded with the chart, and never deleted with it. Of several releases in a cluster, only one can have them.
  install: true

# For the Prometheus Operator.
podMonitor:
  # A PodMonitor, in place of the prometheus.io annotations on the pods.
  enabled: false
  # The labels by which your Prometheus selects it.
  labels: {}

# The alerts of k8s/monitoring/alerts.yaml, for the Prometheus Operator.
prometheusRule:
  # Makes a PrometheusRule of them.
  enabled: false
  # The labels by which your Prometheus selects it.
  labels: {}
  # Where your people read docs/when-things-go-wrong.md, such as in your copy of the repository. Each alert's runbook_url
  # is this with its section. Empty leaves them as paths.
  runbookUrl: ""
  # More labels for every alert, by which Alertmanager can route it.
  alertLabels: {}
  # The alerts to leave out, such as RollstreamServiceDown in a read-only trial.
  without: []
