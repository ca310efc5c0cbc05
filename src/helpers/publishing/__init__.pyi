from .chapter import open_study as open_study
from .controls import explore as explore
from .controls import show as show
from .parameters import check_parameters as check_parameters
from .prose import listing as listing
from .prose import say as say
from .prose import tabulate as tabulate
