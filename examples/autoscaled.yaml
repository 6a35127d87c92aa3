# Keeps 20 servers for new matches, however many are being played, up to 200 servers in all.
apiVersion: rollstream.dev/v1
kind: FleetRollout
metadata:
  name: autoscaled
spec:
  autoscaler:
    policy:
      type: Buffer
      buffer:
        bufferSize: 20
        minReplicas: 20
        maxReplicas: 200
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
