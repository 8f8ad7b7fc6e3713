"""A name server on 127.0.0.1 that knows only MX records."""

import socketserver
import threading
from contextlib import contextmanager

import dns.message
import dns.rcode
import dns.resolver
import dns.rrset
import pytest

from tests.support.servers import HOST


@contextmanager
def dns_server():
    """Becomes the resolver. Fill its dict with each domain's records, as in ["10 mx.example."]. None is silence."""
    records = {}

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            packet, connection = self.request
            query = dns.message.from_wire(packet)
            name, response = query.question[0].name, dns.message.make_response(query)
            domain = name.to_text(omit_final_dot=True)
            if domain not in records:
                response.set_rcode(dns.rcode.NXDOMAIN)
            elif records[domain] is None:
                return
            elif records[domain]:
                response.answer.append(dns.rrset.from_text(name, 60, "IN", "MX", *records[domain]))
            connection.sendto(response.to_wire(), self.client_address)

    with socketserver.UDPServer((HOST, 0), Handler) as server, pytest.MonkeyPatch.context() as patch:
        resolver = dns.resolver.Resolver(configure=False)
        resolver.port = server.server_address[1]
        resolver.nameservers = [HOST]
        patch.setattr(dns.resolver, "default_resolver", resolver)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield records
        finally:
            server.shutdown()
