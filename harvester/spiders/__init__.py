"""The spiders `uni`, `crawllog`, `warc` and `oai`, and how they are launched."""
