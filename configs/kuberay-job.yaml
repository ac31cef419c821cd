# A depth-14 build as a job for KubeRay 1.6 or newer. docs/cluster.md has the steps.
# Replace the image and the bucket. The secret "c4book" holds the AWS_* settings.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: c4book-depth-14
spec:
  entrypoint: c4book build --depth 14 --memory 16GB --address auto --out s3://my-bucket/depth-14-wdl
  # Each retry is a new cluster, on which the same command resumes.
  backoffLimit: 3
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    # Ray refuses callers without its token. With this the operator makes one, gives it to every pod, and sends it itself.
    authOptions: {mode: token}
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # the head runs the command and writes the files, and has no table
        disable-usage-stats: "true"
      template:
        spec:
          containers:
            - name: head
              image: &image registry.example.com/c4book:0.1.0
              envFrom:
                - secretRef:
                    name: c4book
              resources:
                limits: {cpu: "4", memory: 8Gi}
    workerGroupSpecs:
      - groupName: provers
        replicas: 4
        minReplicas: 4
        maxReplicas: 4
        rayStartParams: {}
        template:
          spec:
            containers:
              # A pod is a node with a table of its own, so few large pods prove faster than many small ones.
              - name: prover
                image: *image
                resources:
                  limits: {cpu: "32", memory: 24Gi}
