# Ten of Agones' example servers. Change the image and apply it again to start a rollout.
apiVersion: rollstream.dev/v1
kind: FleetRollout
metadata:
  name: simple-game-server
spec:
  replicas: 10
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
  template:
    spec:
      ports:
        - name: default
          containerPort: 7654
      template:
        spec:
          containers:
            - name: simple-game-server
              image: us-docker.pkg.dev/agones-images/examples/simple-game-server:0.41
              resources:
                requests: {cpu: 20m, memory: 64Mi}
                limits: {cpu: 20m, memory: 64Mi}
