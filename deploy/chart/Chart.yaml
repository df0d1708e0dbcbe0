apiVersion: v2
name: whyz
description: /readyz says a Kubernetes controller is not ready; whyz says why.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.25.0-0'
keywords: [controllers, operators, readiness, diagnosis]
