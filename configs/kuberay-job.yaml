# A depth-14 build as a KubeRay job. docs/cluster.md has the steps.
# Replace the image and the bucket. The secret "c4book" holds RAY_AUTH_TOKEN and the AWS_* settings.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: c4book-depth-14
spec:
  entrypoint: c4book build --depth 14 --memory 16GB --address auto --out s3://my-bucket/depth-14-wdl
  # Each retry is a new cluster, on which the same command resumes.
  backoffLimit: 3
  shutdownAfterJobFinishes: true
  submitterPodTemplate:
    spec:
      restartPolicy: Never
      containers:
        - name: submitter
          image: &image registry.example.com/c4book:0.1.0
          envFrom: &secrets
            - secretRef:
                name: c4book
  rayClusterSpec:
    rayVersion: "2.61.0"
    headGroupSpec:
      rayStartParams:
        num-cpus: "0"  # the head runs the command and writes the files, and has no table
        disable-usage-stats: "true"
      template:
        spec:
          containers:
            - name: head
              image: *image
              envFrom: *secrets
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
                envFrom: *secrets
                resources:
                  limits: {cpu: "32", memory: 24Gi}
