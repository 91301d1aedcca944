import socket
import threading

import gymnasium
import numpy as np
import touchy_bot
from support import Case, match, python_bot

import syrtis


def in_process(game, name, run, **options):
    env = gymnasium.make(f"syrtis/{game.title()}-v0", map=name, **options)
    observation, _ = env.reset(seed=5, options={"run": run})
    while True:
        action = np.apply_along_axis(lambda row: touchy_bot.act(game, row), -1, observation)
        observation, _, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            return info["score"], info["outcome"], info["time_ms"]


def summary(run):
    return run["score"], run["outcome"], run["time_ms"]


class PlayTest(Case):
    def over_tcp(self, game, name, seats=1):
        bots = [f"--bot=bot{i}={python_bot(touchy_bot.__file__, game)}" for i in range(seats)]
        lines = match("--lockstep", "--seed", 5, *bots, name)
        return next(line for line in lines if not line.get("seat"))["runs"]

    def test_scores_are_equal_in_process_and_over_tcp(self):
        for name in ("lander:caves:2", "rover:forest:2", "platformer:run:2"):
            game = name.split(":")[0]
            for number, run in enumerate(self.over_tcp(game, name), 1):
                self.assertEqual(in_process(game, name, number), summary(run), name)

    def test_self_play_too(self):
        (run,) = self.over_tcp("rally", "rally:craters:2", 2)
        self.assertEqual(in_process("rally", "rally:craters:2", 1, seats=2), summary(run))

    def against(self, script, decide):
        """Gives the scores, and what was sent to a server that says `script` at once."""
        sent = []

        def serve(listener):
            with listener.accept()[0] as bot:
                bot.sendall(script)
                bot.shutdown(socket.SHUT_WR)
                sent.append(bot.makefile("rb").read())

        with socket.create_server(("127.0.0.1", 0)) as listener:
            server = threading.Thread(target=serve, args=(listener,))
            server.start()
            try:
                scores = syrtis.play_with_model(decide, port=listener.getsockname()[1])
            finally:
                server.join()
        return scores, sent[0]

    def test_in_real_time_only_the_newest_telemetry_is_answered(self):
        times = []
        script = (
            b"I 200 200 30000 30 60 20 20 60 ;T 0 -- 50 0 180 0 ;T 100 -- 50 0 180 0 ;E 100 7 ;"
        )
        done = self.against(script, lambda model: times.append(model.state["time_ms"]) or (2, 3))
        self.assertEqual(done, ([7], b"al;"))
        self.assertEqual([time // 100 for time in times], [1])

    def test_a_server_that_goes_wrong_is_reported(self):
        cases = [
            (b"G rover lockstep ;! too_slow no reply ;", syrtis.Error, "too_slow no reply"),
            (b"G garden lockstep ;", syrtis.Error, "no game .garden."),
            (b"G rover lockstep ;I 200 ;", syrtis.Error, "I 200"),
            (b"G rover lockstep ;", ConnectionError, "before the trial ended"),
        ]
        for script, kind, words in cases:
            self.assertRaisesRegex(kind, words, self.against, script, None)


class ModelTest(Case):
    def test_it_remembers_the_ground_and_predicts(self):
        model = syrtis.Model()
        self.assertRaises(syrtis.Error, lambda: model.state)
        model.feed("I 200 200 30000 30 60 20 20 60 ;")
        self.assertIs(model.feed("T 0 -- 20 0 180 0 c 14 0 2 ;"), syrtis.Cue.PROMPTED)
        model.feed("T 100 -- 20 0 180 0 ;")
        self.assertEqual(model.ground.tolist(), [(0, 0, 5, b"h"), (14, 0, 2, b"c")])
        self.assertEqual(list(model.constants), ["accel", "brake", "drag", "rot_accel"])
        plans = np.repeat([[[2, 2]], [[0, 2]]], 50, axis=1)
        ends = model.roll_out(plans)
        self.assertEqual(ends["result"].tolist(), [-1, 0])
        np.testing.assert_allclose(ends["x"], [16, 20], atol=0.1)
        np.testing.assert_array_equal(model.roll_out(plans, every_step=True)[:, -1], ends)
        for wrong in (plans[0], plans[..., :1], plans * np.nan, plans + 3):
            self.assertRaises(syrtis.Error, model.roll_out, wrong)
