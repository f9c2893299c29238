"""The web application: pages for review and browsing, the JSON API and the OAI-PMH provider."""
