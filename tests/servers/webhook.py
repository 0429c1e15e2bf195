"""Receives a webhook's posts and a heartbeat's pings."""

from tests.servers.web import StandIn

TOKEN = "planted-webhook-token"


class Webhook(StandIn):
    """`texts` and `pings` count what was answered with a 200. See StandIn for the faults."""

    def __init__(self):
        super().__init__()
        self.texts, self.pings = [], 0

    @property
    def variables(self):
        return {
            "UNEMP_WEBHOOK_URL": f"{self.url}/hook/{TOKEN}",
            "UNEMP_HEARTBEAT_URL": f"{self.url}/ping/{TOKEN}",
        }

    def answer(self, path, query):
        if path.startswith("/hook"):
            self.texts.append(query["text"])
        else:
            self.pings += 1
        return 200, "ok"
