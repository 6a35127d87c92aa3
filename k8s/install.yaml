# Rendered from k8s/chart by `.ci/chart --write`. It needs k8s/crds/, the namespace rollstream-system, and a Secret
# named rollstream-kafka there: see docs/run-in-production.md.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rollstream-actuator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: actuator
    app.kubernetes.io/version: 0.1.0
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: actuator
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8470}]
      from:
        - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rollstream-ingest
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: ingest
    app.kubernetes.io/version: 0.1.0
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: ingest
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8470}]
      from:
        - namespaceSelector: {}
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16, 100.100.100.200/32, 168.63.129.16/32]}
        - ipBlock: {cidr: "::/0", except: ["fe80::/10", "fd00:ec2::/32", "fd20:ce::/32"]}
    - ports: [{port: 53, protocol: UDP}, {port: 53}, {port: 443}, {port: 6443}, {port: 8443}]
    - to: [{ipBlock: {cidr: 169.254.170.23/32}}, {ipBlock: {cidr: "fd00:ec2::23/128"}}]
      ports: [{port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rollstream-orchestrator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orchestrator
    app.kubernetes.io/version: 0.1.0
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: orchestrator
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8470}]
      from:
        - namespaceSelector: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollstream-actuator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: actuator
    app.kubernetes.io/version: 0.1.0
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: actuator
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollstream-ingest
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: ingest
    app.kubernetes.io/version: 0.1.0
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: ingest
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: rollstream-orchestrator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orchestrator
    app.kubernetes.io/version: 0.1.0
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: orchestrator
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rollstream-actuator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: actuator
    app.kubernetes.io/version: 0.1.0
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rollstream-ingest
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: ingest
    app.kubernetes.io/version: 0.1.0
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rollstream-orchestrator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orchestrator
    app.kubernetes.io/version: 0.1.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rollstream-node-groups-rollstream-system
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: node-groups
    app.kubernetes.io/version: 0.1.0
rules:
  - {apiGroups: [rollstream.dev], resources: [autoscalinggroups], verbs: [roll]}
  - {apiGroups: [rollstream.dev], resources: [nodeselectors], verbs: [roll]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rollstream-operator
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: operator
    app.kubernetes.io/version: 0.1.0
rules:
  - {apiGroups: [rollstream.dev], resources: [fleetrollouts, noderollouts], verbs: [get, list, watch, patch]}
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: [get, list]}
  - {apiGroups: [agones.dev], resources: [fleets, gameserversets, gameservers], verbs: [get, list, watch]}
  - {apiGroups: ["", events.k8s.io], resources: [events], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator
rules:
  - {apiGroups: ["rollstream.dev"], resources: [fleetrollouts], verbs: [get, list, watch, patch]}
  - {apiGroups: ["rollstream.dev"], resources: [noderollouts], verbs: [get, list, patch]}
  - {apiGroups: ["rollstream.dev"], resources: [fleetrollouts/status, noderollouts/status], verbs: [patch]}
  - {apiGroups: ["agones.dev"], resources: [gameserversets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: ["agones.dev"], resources: [gameservers], verbs: [get, list, watch, patch]}
  - {apiGroups: ["agones.dev"], resources: [fleets], verbs: [get]}
  - {apiGroups: ["apps"], resources: [controllerrevisions], verbs: [get, list, create, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-nodes
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: [get, delete]}
  - {apiGroups: ["agones.dev"], resources: [gameservers], verbs: [get, list, patch]}
  - {apiGroups: ["agones.dev"], resources: [gameserversets], verbs: [get, list]}
  - {apiGroups: ["agones.dev"], resources: [fleets], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest
rules:
  - {apiGroups: ["rollstream.dev"], resources: [fleetrollouts, noderollouts], verbs: [list, watch]}
  - {apiGroups: ["agones.dev"], resources: [fleets, gameserversets, gameservers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest-nodes
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  - {apiGroups: ["agones.dev"], resources: [gameservers], verbs: [list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [list]}
  - {apiGroups: ["karpenter.sh"], resources: [nodeclaims], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-identity
rules:
  - {apiGroups: [""], resources: [namespaces], resourceNames: ["kube-system"], verbs: [get]}
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], resourceNames: ["rollstream-namespace"], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest-identity
rules:
  - {apiGroups: [""], resources: [namespaces], resourceNames: ["kube-system"], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rollstream-node-groups-rollstream-system
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: node-groups
    app.kubernetes.io/version: 0.1.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-node-groups-rollstream-system}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:serviceaccounts:rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-actuator}
subjects:
  - {kind: ServiceAccount, name: "rollstream-actuator", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-nodes
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-actuator-nodes}
subjects:
  - {kind: ServiceAccount, name: "rollstream-actuator", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-ingest}
subjects:
  - {kind: ServiceAccount, name: "rollstream-ingest", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest-nodes
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-ingest-nodes}
subjects:
  - {kind: ServiceAccount, name: "rollstream-ingest", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-identity
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-actuator-identity}
subjects:
  - {kind: ServiceAccount, name: "rollstream-actuator", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest-identity
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rollstream-ingest-identity}
subjects:
  - {kind: ServiceAccount, name: "rollstream-ingest", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest-lease
  namespace: rollstream-system
rules:
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], verbs: [create]}
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], resourceNames: ["rollstream-ingest"], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-lease
  namespace: rollstream-system
rules:
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], verbs: [create]}
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], resourceNames: ["rollstream-actuator"], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-control
  namespace: default
rules:
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], verbs: [create]}
  - {apiGroups: ["coordination.k8s.io"], resources: [leases], resourceNames: ["rollstream-cluster"], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: ingest
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-ingest-lease
  namespace: rollstream-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rollstream-ingest-lease}
subjects:
  - {kind: ServiceAccount, name: "rollstream-ingest", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-lease
  namespace: rollstream-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rollstream-actuator-lease}
subjects:
  - {kind: ServiceAccount, name: "rollstream-actuator", namespace: "rollstream-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/component: actuator
    app.kubernetes.io/instance: rollstream
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/version: 0.1.0
  name: rollstream-actuator-control
  namespace: default
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rollstream-actuator-control}
subjects:
  - {kind: ServiceAccount, name: "rollstream-actuator", namespace: "rollstream-system"}
---
apiVersion: v1
kind: Service
metadata:
  name: rollstream
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orchestrator
    app.kubernetes.io/version: 0.1.0
spec:
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orchestrator
  ports:
    - {name: http, port: 8470, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollstream-actuator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: actuator
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: actuator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollstream
        app.kubernetes.io/instance: "rollstream"
        app.kubernetes.io/component: actuator
        app.kubernetes.io/version: 0.1.0
      annotations:
        prometheus.io/port: "8470"
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: "rollstream-actuator"
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - effect: NoExecute
        key: agones.dev/agones-system
        operator: Equal
        value: "true"
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - preference:
              matchExpressions:
              - key: agones.dev/agones-system
                operator: Exists
            weight: 1
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollstream
              app.kubernetes.io/instance: "rollstream"
              app.kubernetes.io/component: actuator
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollstream
              app.kubernetes.io/instance: "rollstream"
              app.kubernetes.io/component: actuator
      containers:
        - name: actuator
          image: "rollstream:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - actuator
            - --http-address=0.0.0.0
            - --http-port=8470
            - --log-format=json
            - --metrics-lease=rollstream-actuator
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: JAVA_OPTS
              value: "-XX:MaxRAMPercentage=55"
          envFrom:
            - secretRef: {name: "rollstream-kafka"}
          ports:
            - {name: http, containerPort: 8470}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rollstream-ingest
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: ingest
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 2
  minReadySeconds: 10
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: ingest
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollstream
        app.kubernetes.io/instance: "rollstream"
        app.kubernetes.io/component: ingest
        app.kubernetes.io/version: 0.1.0
      annotations:
        prometheus.io/port: "8470"
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: "rollstream-ingest"
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - effect: NoExecute
        key: agones.dev/agones-system
        operator: Equal
        value: "true"
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - preference:
              matchExpressions:
              - key: agones.dev/agones-system
                operator: Exists
            weight: 1
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollstream
              app.kubernetes.io/instance: "rollstream"
              app.kubernetes.io/component: ingest
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollstream
              app.kubernetes.io/instance: "rollstream"
              app.kubernetes.io/component: ingest
      containers:
        - name: ingest
          image: "rollstream:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - ingest
            - --http-address=0.0.0.0
            - --http-port=8470
            - --log-format=json
            - --lease=rollstream-system/rollstream-ingest
            - --instance-id=$(POD_NAME)
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: JAVA_OPTS
              value: "-XX:MaxRAMPercentage=55"
          envFrom:
            - secretRef: {name: "rollstream-kafka"}
          ports:
            - {name: http, containerPort: 8470}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rollstream-orchestrator
  namespace: "rollstream-system"
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orchestrator
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 2
  minReadySeconds: 10
  serviceName: rollstream
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: rollstream
      app.kubernetes.io/instance: "rollstream"
      app.kubernetes.io/component: orchestrator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: rollstream
        app.kubernetes.io/instance: "rollstream"
        app.kubernetes.io/component: orchestrator
        app.kubernetes.io/version: 0.1.0
      annotations:
        prometheus.io/port: "8470"
        prometheus.io/scrape: "true"
    spec:
      serviceAccountName: "rollstream-orchestrator"
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        fsGroup: 10001
        runAsGroup: 10001
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - effect: NoExecute
        key: agones.dev/agones-system
        operator: Equal
        value: "true"
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - preference:
              matchExpressions:
              - key: agones.dev/agones-system
                operator: Exists
            weight: 1
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollstream
              app.kubernetes.io/instance: "rollstream"
              app.kubernetes.io/component: orchestrator
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: rollstream
              app.kubernetes.io/instance: "rollstream"
              app.kubernetes.io/component: orchestrator
      containers:
        - name: orchestrator
          image: "rollstream:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - orchestrator
            - --http-address=0.0.0.0
            - --http-port=8470
            - --log-format=json
            - --state-dir=/var/lib/rollstream/state
            - --instance-id=default.$(POD_NAME)
            - --standby-replicas=1
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: JAVA_OPTS
              value: "-XX:MaxRAMPercentage=55"
          envFrom:
            - secretRef: {name: "rollstream-kafka"}
          ports:
            - {name: http, containerPort: 8470}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            limits:
              memory: 1536Mi
            requests:
              cpu: 500m
              memory: 1536Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: data, mountPath: /var/lib/rollstream}
      volumes:
        - {name: tmp, emptyDir: {}}
        - {name: data, emptyDir: {}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rollstream-node-groups
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: node-groups
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [noderollouts], operations: [CREATE, UPDATE]}
  variables:
    - name: changedSpec
      expression: >-
        dyn(object.spec).filter(key, !(key in dyn(oldObject.spec)) || dyn(object.spec)[key] != dyn(oldObject.spec)[key])
        + dyn(oldObject.spec).filter(key, !(key in dyn(object.spec)))
    - name: onlyPauses
      expression: oldObject != null && variables.changedSpec.all(key, key == 'paused' && object.spec.paused)
    - name: labels
      expression: >-
        [dyn(object.spec).?nodeSelector.?matchLabels.orValue({})].map(labels, labels.map(key, key + '=' + labels[key]))[0]
    - name: granted0
      expression: >-
        size(variables.labels) > 0 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[0]).check('roll').allowed()
    - name: granted1
      expression: >-
        size(variables.labels) > 1 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[1]).check('roll').allowed()
    - name: granted2
      expression: >-
        size(variables.labels) > 2 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[2]).check('roll').allowed()
    - name: granted3
      expression: >-
        size(variables.labels) > 3 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[3]).check('roll').allowed()
    - name: granted4
      expression: >-
        size(variables.labels) > 4 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[4]).check('roll').allowed()
    - name: granted5
      expression: >-
        size(variables.labels) > 5 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[5]).check('roll').allowed()
    - name: granted6
      expression: >-
        size(variables.labels) > 6 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[6]).check('roll').allowed()
    - name: granted7
      expression: >-
        size(variables.labels) > 7 && authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('nodeselectors').name(variables.labels[7]).check('roll').allowed()
  validations:
    - expression: >-
        variables.onlyPauses || !has(object.spec.asgName)
        || authorizer.serviceAccount(request.namespace, 'default')
        .group('rollstream.dev').resource('autoscalinggroups').name(object.spec.asgName).check('roll').allowed()
      reason: Forbidden
      messageExpression: >-
        'the namespace ' + request.namespace + ' may not roll the group ' + object.spec.asgName
        + ': an administrator grants that with the value nodeGroups of rollstream\'s chart (see docs/reference/access.md)'
    - expression: >-
        variables.onlyPauses || !has(object.spec.nodeSelector)
        || authorizer.serviceAccount(request.namespace, 'default').group('rollstream.dev').resource('nodeselectors').check('roll').allowed() || variables.granted0 || variables.granted1 || variables.granted2 || variables.granted3 || variables.granted4 || variables.granted5 || variables.granted6 || variables.granted7
      reason: Forbidden
      messageExpression: >-
        'the namespace ' + request.namespace + ' may not drain these nodes: nodeSelector.matchLabels must have a label'
        + ' that an administrator has granted with the value nodeSelectors of rollstream\'s chart (see docs/reference/access.md)'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rollstream-edits
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: edits
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts, noderollouts], operations: [UPDATE]}
  variables:
    - name: orderKeys
      expression: "['pause', 'resume', 'promote', 'abort', 'undo', 'close'].map(verb, 'rollstream.dev/' + verb)"
    - name: annotations
      expression: "has(object.metadata.annotations) ? object.metadata.annotations : {}"
    - name: oldAnnotations
      expression: "oldObject != null && has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {}"
    - name: labels
      expression: "has(object.metadata.labels) ? object.metadata.labels : {}"
    - name: oldLabels
      expression: "oldObject != null && has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}"
    - name: orderLabel
      expression: "'^(pause|resume|promote|abort|undo|close)[.]rollstream[.]dev/'"
    - name: changedSpec
      expression: >-
        dyn(object.spec).filter(key, !(key in dyn(oldObject.spec)) || dyn(object.spec)[key] != dyn(oldObject.spec)[key])
        + dyn(oldObject.spec).filter(key, !(key in dyn(object.spec)))
    - name: keepsSpec
      expression: variables.changedSpec.all(key, key == 'paused' && request.resource.resource == 'noderollouts')
    - name: keepsMetadata
      expression: >-
        ['finalizers', 'ownerReferences'].all(key, dyn(object.metadata)[?key] == dyn(oldObject.metadata)[?key])
        && [variables.labels, variables.oldLabels].all(some, some.all(key,
        key.matches(variables.orderLabel) || variables.labels[?key] == variables.oldLabels[?key]))
        && [variables.annotations, variables.oldAnnotations].all(some, some.all(key,
        key in variables.orderKeys || variables.annotations[?key] == variables.oldAnnotations[?key]))
    - name: isController
      expression: authorizer.requestResource.subresource('status').check('patch').allowed()
    - name: isEditor
      expression: authorizer.requestResource.check('update').allowed() || authorizer.requestResource.check('create').allowed()
  validations:
    - expression: (variables.keepsSpec && (variables.keepsMetadata || variables.isController)) || variables.isEditor
      reason: Forbidden
      messageExpression: >-
        request.userInfo.username + ' may only give orders, and pause or resume a NodeRollout: any other change needs the verb update or create on '
        + request.resource.resource
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rollstream-orders
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orders
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts], operations: [CREATE, UPDATE]}
  variables:
    - name: orderKeys
      expression: "['pause', 'resume', 'promote', 'abort', 'undo', 'close'].map(verb, 'rollstream.dev/' + verb)"
    - name: annotations
      expression: "has(object.metadata.annotations) ? object.metadata.annotations : {}"
    - name: oldAnnotations
      expression: "oldObject != null && has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {}"
    - name: labels
      expression: "has(object.metadata.labels) ? object.metadata.labels : {}"
    - name: oldLabels
      expression: "oldObject != null && has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}"
    - name: orderLabel
      expression: "'^(pause|resume|promote|abort|undo|close)[.]rollstream[.]dev/'"
    - name: given
      expression: >-
        variables.orderKeys.filter(key, key in variables.annotations && variables.annotations[?key] != variables.oldAnnotations[?key])
        .map(key, variables.annotations[key])
    - name: member
      expression: >-
        r'"\w+"\s*:\s*("([^"\\]|\\.)*"|[-+.\w]+)'
    - name: user
      expression: >-
        '"' + request.userInfo.username.replace('\\', '\\\\').replace('"', '\\"') + '"'
  validations:
    - expression: >-
        variables.given.all(order, order.matches(r'^\s*\{(\s*' + variables.member + r'\s*,?)*\}\s*$')
        && order.findAll(variables.member).filter(member, member.startsWith('"by"'))
        .map(member, member.substring(member.indexOf(':') + 1).trim()) == [variables.user])
        || (oldObject == null && authorizer.group('').resource('users').check('impersonate').allowed())
      reason: Forbidden
      messageExpression: >-
        'an order must have your own name, as "by":' + variables.user + ', in a flat JSON object: give it with the rollstream command'
    - expression: >-
        variables.labels.all(key, !key.matches(variables.orderLabel) || variables.labels[?key] == variables.oldLabels[?key])
        || variables.annotations.map(key, size(key) + size(bytes(variables.annotations[key]))).sum() > 255 * 1024
        || (oldObject == null && authorizer.group('').resource('users').check('impersonate').allowed())
      reason: Forbidden
      message: >-
        an order may be given as labels only while the annotations are full: give it with the rollstream command
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rollstream-keep-orders
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: keep-orders
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts, noderollouts], operations: [UPDATE]}
  variables:
    - name: orderKeys
      expression: "['pause', 'resume', 'promote', 'abort', 'undo', 'close'].map(verb, 'rollstream.dev/' + verb)"
    - name: annotations
      expression: "has(object.metadata.annotations) ? object.metadata.annotations : {}"
    - name: oldAnnotations
      expression: "oldObject != null && has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {}"
    - name: labels
      expression: "has(object.metadata.labels) ? object.metadata.labels : {}"
    - name: oldLabels
      expression: "oldObject != null && has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}"
    - name: orderLabel
      expression: "'^(pause|resume|promote|abort|undo|close)[.]rollstream[.]dev/'"
    - name: lost
      expression: >-
        variables.orderKeys.filter(key, [[variables.oldAnnotations, variables.annotations].map(some, some[?key].orValue(''))
        .map(order, order.matches(r'"revision"\s*:\s*"[^"]') ? order.find(r'"serial"\s*:\s*\d{1,18}').find(r'\d+') : '')
        .map(serial, int('0' + serial))]
        .map(annotated, [0, 1].map(age, [annotated[age], int('0' + [variables.oldLabels, variables.labels][age]
        [?key.replace('rollstream.dev/', '') + '.rollstream.dev/serial'].orValue('').find(r'^\d{1,18}$'))].max()))
        .exists(serials, serials[0] > serials[1] && serials[0] > dyn(oldObject).?status.?release.?lastOrder.orValue(0)))
  validations:
    - expression: request.resource.resource != 'fleetrollouts' || size(variables.lost) == 0
      reason: Forbidden
      messageExpression: >-
        'this would drop the order ' + variables.lost[0]
        + ', which rollstream has not obeyed yet: try again when the status shows it, or use kubectl apply, which keeps orders'
    - expression: >-
        request.resource.resource != 'noderollouts' || !oldObject.spec.paused || object.spec.paused
        || !('rollstream.dev/checkpoint' in variables.oldAnnotations) || 'rollstream.dev/checkpoint' in variables.annotations
      reason: Forbidden
      message: >-
        replacing this NodeRollout would resume it: put `paused: true` in the manifest, or first resume it with a patch of spec.paused
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rollstream-sets
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: sets
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [agones.dev], apiVersions: ["*"], resources: [gameserversets], operations: [DELETE]}
    objectSelector:
      matchExpressions:
        - {key: rollstream.dev/rollout, operator: Exists}
  variables:
    - name: keepsServers
      expression: dyn(request).?options.?propagationPolicy.orValue('') == 'Orphan'
    - name: isOwned
      expression: size(dyn(oldObject.metadata).?ownerReferences.orValue([])) > 0
    - name: isWoundDownByHand
      expression: size(dyn(oldObject.metadata).?finalizers.orValue([])) == 0 && dyn(oldObject).?spec.?replicas.orValue(0) == 0
  validations:
    - expression: >-
        variables.keepsServers || variables.isOwned || variables.isWoundDownByHand || has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      messageExpression: >-
        'deleting this set would delete its servers and end their matches. To keep them, run: kubectl delete gameserverset '
        + oldObject.metadata.name + ' --namespace=' + request.namespace + ' --cascade=orphan'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: rollstream-depth
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: depth
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [rollstream.dev], apiVersions: ["*"], resources: [fleetrollouts, noderollouts], operations: [CREATE, UPDATE]}
  variables:
    - name: parts
      expression: >-
        [object, oldObject].map(it, it == null ? []
        : [dyn(it).?spec.orValue({})] + dyn(it.metadata).?managedFields.orValue([]).map(entry, entry.?fieldsV1.orValue({})))
  validations:
    - expression: >-
        variables.parts[0].all(part, part in variables.parts[1] || '%s'.format([part]).findAll(r'[{\[]', 9001).size() <= 9000)
      message: a rollout's spec, and each of its managed fields, may have at most 9000 opening brackets as JSON
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rollstream-node-groups
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: node-groups
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: rollstream-node-groups
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rollstream-edits
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: edits
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: rollstream-edits
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rollstream-orders
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: orders
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: rollstream-orders
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rollstream-keep-orders
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: keep-orders
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: rollstream-keep-orders
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rollstream-sets
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: sets
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: rollstream-sets
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: rollstream-depth
  labels:
    app.kubernetes.io/name: rollstream
    app.kubernetes.io/instance: "rollstream"
    app.kubernetes.io/component: depth
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: rollstream-depth
  validationActions: [Deny]
