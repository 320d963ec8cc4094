"""A minimum-variance portfolio from daily prices with gaps, and its measures of risk."""

import numpy as np


def run(prices, window):
    days = np.where(np.isnan(prices), 0, np.arange(len(prices))[:, None])
    np.maximum.accumulate(days, axis=0, out=days)
    filled = prices[days, np.arange(prices.shape[1])]
    returns = np.diff(np.log(filled), axis=0)
    covariance = np.cov(returns, rowvar=False) * 252
    covariance.flat[:: len(covariance) + 1] *= 1.1
    weights = np.linalg.solve(covariance, np.ones(len(covariance)))
    weights /= weights.sum()
    daily = np.expm1(returns) @ weights
    wealth = np.concatenate(([1.0], np.cumprod(1 + daily)))
    drawdown = 1 - wealth / np.maximum.accumulate(wealth)
    volatility = np.lib.stride_tricks.sliding_window_view(daily, window).std(axis=-1, ddof=1)
    value_at_risk = np.quantile(daily, 0.1)
    shortfall = daily[daily <= value_at_risk].mean()
    correlations = np.corrcoef(returns.T)[np.triu_indices_from(covariance, k=1)]
    sharpe = round(np.sqrt(252) * daily.mean() / daily.std(), 3)
    ranking = np.argsort(-weights)
    return weights, ranking, volatility, correlations, drawdown.max(), shortfall, sharpe


def make_inputs():
    rng = np.random.default_rng(0)
    prices = 100 * np.exp(np.cumsum(rng.normal(5e-4, 0.01, (40, 4)), axis=0))
    prices[rng.integers(1, 40, 6), rng.integers(0, 4, 6)] = np.nan
    return prices, 10
