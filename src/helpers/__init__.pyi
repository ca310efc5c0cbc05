from .errors import InputError as InputError
from .graphs.metrics import graph_metrics as graph_metrics
from .graphs.metrics import visibility_communities as visibility_communities
from .graphs.visibility import visibility_graph as visibility_graph
from .graphs.visibility import visibility_matrix as visibility_matrix
from .spectra.lpc import lpc_coefficients as lpc_coefficients
from .spectra.lpc import lpc_spectra as lpc_spectra
