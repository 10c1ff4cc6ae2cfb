"""Four Gymnasium environments in four processes, on one server: python gym_vector.py"""

import gymnasium

import middleham
import middleham.gym

if __name__ == "__main__":
    with middleham.PrivateServer() as server:
        envs = gymnasium.make_vec("middleham/Jazz-v0", 4, "async", server=server, records="records")
        charts, info = envs.reset(seed=0)
        print(charts[0])
        texts, rewards, terminated, truncated, info = envs.step(["play C E G | F A C | G B D | C E G"] * 4)
        print(rewards, terminated, truncated)
        envs.close()
