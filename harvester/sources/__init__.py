"""Reading what comes in, without Scrapy: sites, web archives, logs, files and services."""
