apiVersion: viaduct.ai/v1
kind: ksops
metadata: { name: secrets }
files: []
