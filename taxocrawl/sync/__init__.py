"""Speaking to OpenSearch and Elasticsearch, through the part of the REST API that they share."""
