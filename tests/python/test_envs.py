import threading
import warnings

import gymnasium
import numpy as np
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from support import NAMES, Case, run

import syrtis


def finish(env, act):
    """Gives the return, the flags and the info at the end."""
    total = 0
    while True:
        _, reward, terminated, truncated, info = env.step(act())
        total += reward
        if terminated or truncated:
            return total, terminated, truncated, info


def roll(envs, steps, seed=1):
    envs.action_space.seed(0)
    trace = [envs.reset(seed=seed)[0]]
    return trace + [envs.step(envs.action_space.sample())[:4] for _ in range(steps)]


class SingleTest(Case):
    def test_gymnasium_finds_nothing_to_warn_of(self):
        for name, options in [*((name, {}) for name in NAMES), ("syrtis/Rally-v0", {"seats": 2})]:
            with self.subTest(name), warnings.catch_warnings(action="error"):
                check_env(gymnasium.make(name, **options).unwrapped)

    def test_the_seed_picks_the_map_and_later_resets_follow_from_it(self):
        env = gymnasium.make("syrtis/Lander-v0", map="lander:mountains")
        self.assertEqual(env.reset(seed=7)[1], {"map": "lander:mountains:7", "seed": 7, "run": 1})
        later = [env.reset()[1]["map"] for _ in range(3)]
        env.reset(seed=7)
        self.assertEqual([env.reset()[1]["map"] for _ in range(3)], later)
        self.assertEqual(len(set(later)), 3)

    def test_unseeded_environments_differ(self):
        first, second = (gymnasium.make("syrtis/Rover-v0").reset()[1] for _ in range(2))
        self.assertNotEqual(first["map"], second["map"])

    def test_any_name_that_match_takes(self):
        path = self.scratch / "my map.json"
        path.write_text(run("syrtis", "map", "generate", "rover"))
        cases = [
            ("rover:maze:3", "rover:maze:3"),
            ("rover:open:4-6", "rover:open:6"),
            ("rover:all", "rover:forest:2"),
            ("first-steps", "first-steps"),
            (path, str(path)),
            (self.scratch, str(path)),
        ]
        for name, found in cases:
            info = gymnasium.make("syrtis/Rover-v0", map=name).reset(seed=2)[1]
            self.assertEqual((info["map"], info["run"]), (found, 3))

    def test_the_time_limit_truncates(self):
        env = gymnasium.make("syrtis/Rover-v0", map="rover:craters:1")
        env.reset(seed=1)
        _, terminated, truncated, info = finish(env, lambda: [0, 2])
        self.assertEqual((terminated, truncated, info["outcome"]), (False, True, "timeout"))

    def test_a_near_miss_beats_a_wild_one_at_the_same_score(self):
        env = gymnasium.make("syrtis/Lander-v0", map="lander:plains:1")
        ends = []
        for action in ([0, -1], [1, 1]):
            env.reset(seed=1)
            ends.append(finish(env, lambda action=action: np.float32(action)))
        self.assertEqual(ends[0][3]["score"], ends[1][3]["score"])
        self.assertGreater(ends[0][0], ends[1][0] + 1)

    def test_bad_input_raises_and_changes_nothing(self):
        for name in NAMES:
            env = gymnasium.make(name).unwrapped
            good = env.action_space.sample()
            self.assertRaises(ResetNeeded, env.step, good)
            env.reset(seed=1)
            expected = env.step(good)
            env.reset(seed=1)
            wrong = [good * np.nan, good + np.inf, good[1:], good[None], 0, None, ["a"] * len(good)]
            if name != "syrtis/Lander-v0":
                wrong += [good + 0.5, good + 5, good - 5]
            for action in wrong:
                self.assertRaises(ValueError, env.step, action)
            self.assertRaises(ValueError, env.reset, options={"run": 99})
            self.assertRaises(ValueError, env.reset, options={"rnu": 1})
            self.assertTrue(data_equivalence(env.step(good), expected, exact=True))
            finish(env, env.action_space.sample)
            self.assertRaises(ResetNeeded, env.step, good)
            env.close()
            env.close()
            self.assertRaises(ClosedEnvironmentError, env.step, good)
            self.assertRaises(ClosedEnvironmentError, env.reset)

    def test_a_wrong_map_is_named(self):
        cases = [
            ({"map": "lander:plain"}, "choose from: plains"),
            ({"map": "rover:open"}, "not of the lander"),
            ({"map": "nowhere.json"}, "No such file"),
            ({"map": "pets"}, "no game .ladders."),
            ({"rules": "2008"}, "unknown rule set"),
            ({"seats": 2}, "the lander has 1"),
        ]
        for options, words in cases:
            with self.assertRaisesRegex(syrtis.Error, words):
                gymnasium.make("syrtis/Lander-v0", **options)

    def test_restoring_one_world_updates_its_rows_and_no_others(self):
        batch = syrtis.Batch("rally", 3, seats=2)
        batch.reset(1)
        first = batch.observations.copy(), batch.statuses.copy()
        snapshot = batch.snapshot(0)
        batch.step(np.full((3, 2, 4), 2))
        later = batch.observations.copy(), batch.statuses.copy()
        batch.restore(snapshot, 1)
        for now, old, new in zip((batch.observations, batch.statuses), first, later, strict=True):
            np.testing.assert_array_equal(now, [new[0], old[0], new[2]])

    def test_a_snapshot_outlives_resets(self):
        for name in NAMES:
            env = gymnasium.make(name).unwrapped
            actions = [env.action_space.sample() for _ in range(6)]
            env.reset(seed=3)
            seen = env.step(actions[0])[0]
            snapshot = env.snapshot()
            expected = [env.step(action) for action in actions]
            env.reset(seed=4)
            np.testing.assert_array_equal(env.restore(snapshot), seen)
            self.assertTrue(data_equivalence([env.step(a) for a in actions], expected, exact=True))

    def test_an_episode_is_saved_as_a_recording(self):
        for name in NAMES:
            env = gymnasium.make(name).unwrapped
            env.action_space.seed(1)
            env.reset(seed=8)
            env.save_recording(self.scratch / "start.jsonl.gz")
            score = finish(env, env.action_space.sample)[3]["score"]
            env.save_recording(self.scratch / "whole.jsonl.gz")
            run("syrtis", "replay", "--verify", *self.scratch.iterdir())
            self.assertIn(f'{{"scores":[{score:g}', run("zcat", self.scratch / "whole.jsonl.gz"))
            self.assertRaises(syrtis.Error, env.save_recording, self.scratch / "no" / "folder")


class VectorTest(Case):
    def test_it_is_gymnasiums_own_vector_but_for_speed(self):
        for name, steps in (("syrtis/Lander-v0", 700), ("syrtis/Rover-v0", 400)):
            for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP):
                native = gymnasium.make_vec(name, 3, reuse_maps=False, autoreset_mode=mode)
                plain = gymnasium.make_vec(name, 3, "sync", {"autoreset_mode": mode})
                self.assertIsInstance(native, syrtis.envs.VectorEnv)
                self.assertEqual(native.observation_space, plain.observation_space)
                self.assertEqual(native.action_space, plain.action_space)
                trace = roll(native, steps)
                self.assertTrue(data_equivalence(trace, roll(plain, steps), exact=True))
                self.assertTrue(any(step[2].any() for step in trace[1:]))

    def test_the_score_is_in_the_info_of_worlds_that_ended(self):
        envs = gymnasium.make_vec("syrtis/Lander-v0", 8)
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
        envs.reset(seed=1)
        while not (step := envs.step(np.full((8, 2), -1.0)))[2].any():
            self.assertEqual(step[4], {})
        np.testing.assert_array_equal(step[4]["_score"], step[2])
        self.assertTrue((step[4]["score"][step[2]] > 0).all())
        self.assertEqual(set(step[4]["outcome"][step[2]]), {"crashed"})

    def test_without_autoreset_a_world_waits_for_its_mask(self):
        envs = gymnasium.make_vec("syrtis/Lander-v0", 2, autoreset_mode="Disabled")
        seen, _, ended, _ = roll(envs, 1000)[-1]
        self.assertTrue(ended.all())
        after, _ = envs.reset(options={"reset_mask": np.array([False, True])})
        self.assertEqual((after == seen).all(axis=1).tolist(), [True, False])

    def test_a_seed_fixes_everything_whatever_came_before_or_runs_beside(self):
        envs = [gymnasium.make_vec("syrtis/Lander-v0", 80) for _ in range(3)]
        roll(envs[0], 100, seed=9)
        traces = [roll(envs[0], 600)]
        threads = [
            threading.Thread(target=lambda e=e: traces.append(roll(e, 600))) for e in envs[1:]
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertTrue(data_equivalence(traces[1:], [traces[0]] * 2, exact=True))

    def test_bad_input_raises(self):
        envs = gymnasium.make_vec("syrtis/Lander-v0", 4)
        actions = np.zeros((4, 2))
        self.assertRaisesRegex(ValueError, "reset", envs.step, actions)
        envs.reset()
        for wrong in (actions[0], actions[:3], actions.T, actions + [[0], [0], [0], [np.nan]]):
            self.assertRaises(ValueError, envs.step, wrong)
        self.assertRaises(ValueError, envs.reset, seed=[1, 2])
        self.assertRaises(ValueError, envs.reset, seed=2**64)
        self.assertRaises(ValueError, gymnasium.make_vec, "syrtis/Lander-v0", 0)
        envs.close()
        self.assertRaises(ClosedEnvironmentError, envs.step, actions)
