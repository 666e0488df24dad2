"""lossviz at its simplest: streamlit run examples/plain_streamlit.py"""

import plotly.graph_objects as go
import streamlit as st

import lossviz

delta = st.slider("δ: where Huber loss stops squaring", 0.5, 50.0, 1.0, step=0.5)
tau = st.slider("τ: the quantile", 0.01, 0.99, 0.75)
spikes = st.slider("Spike count", 0, 35, 4)
learning_rate = st.slider("Learning rate", 0.01, 2.5, 0.05)

data = lossviz.datasets.thermostat(spikes=spikes)
losses = {
    "Squared": lossviz.Squared(),
    "Huber": lossviz.Huber(delta),
    "Pinball": lossviz.Pinball(tau),
}

# What each loss wants: the cubic with the least mean loss.
wanted = go.Figure(layout={"title": "The best curve for each loss"})
wanted.add_scatter(x=data.x, y=data.y, mode="markers", name="Readings")
for name, loss in losses.items():
    best = lossviz.fit(data.x, data.y, loss, degree=3)
    wanted.add_scatter(x=data.x, y=best.predict(data.x), name=name)
st.plotly_chart(wanted)

# What gradient descent reaches, from a start at zero.
run = lossviz.descend(data.x, data.y, losses["Huber"], learning_rate=learning_rate, rescale=True)
reached = go.Figure(layout={"title": f"Descent on Huber loss: {run.status}"})
reached.add_scatter(y=run.losses)
reached.update_layout(xaxis_title="Epoch", yaxis_title="Mean loss")
st.plotly_chart(reached)
