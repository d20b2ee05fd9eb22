@R.function
def distinct(x: R.Tensor(("n",), "float32")):
    m = T.int64()
    found = R.unique(x)
    vague = R.exp(found)
    named = R.match_cast(found, R.Tensor((m,), "float32"))
    twice = R.concat([named, named])
    return (vague, twice)
