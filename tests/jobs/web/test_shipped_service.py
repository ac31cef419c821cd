from serving import serving


def test_the_other_solvers_routes_give_their_recorded_replies_from_the_shipped_book():
    with serving("--max-time", 0) as service:
        assert service.get("/solve?pos=4453").text == '{"pos":"4453","score":[-5,-5,-2,-3,-4,-2,-2]}'
        assert service.get("/solve?pos=").json() == {"pos": "", "score": [-2, -1, 0, 1, 0, -1, -2]}
        assert service.get("/solve?pos=444444").json()["score"] == [-1, 0, 1, 100, 1, 0, -1]
        assert service.get("/solve/connect4?position=4&level=10").json()[0] == {"move": "4", "score": -1.0}
        assert service.get("/api/move").json()["column"] == 4
        assert service.get("/api/review?pos=1").json()["grades"][0]["grade"] == "loses"
        assert service.get("/api/review/stream?pos=1").text.endswith('{"reason":"complete"}\n\n')
        assert service.get("/api/book").json()["depth"] == 12
